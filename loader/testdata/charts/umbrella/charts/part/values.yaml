size: 1
port: {http: 80}
exports: {shared: {colour: red}}
