apiVersion: v2
name: part
version: 1.4.0
