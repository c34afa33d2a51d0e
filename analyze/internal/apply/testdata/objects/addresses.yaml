apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: web}
spec: {cidrs: [10.200.0.0/24]}
---
apiVersion: networking.k8s.io/v1
kind: ServiceCIDR
metadata: {name: web}
spec: {cidrs: [10.200.0.0/24, "2001:db8::/112"]}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.7}
spec: {parentRef: {resource: nodes, name: web}}
---
apiVersion: networking.k8s.io/v1
kind: IPAddress
metadata: {name: 192.0.2.7}
spec: {parentRef: {group: example.com, resource: gadgets, namespace: default, name: web}}
