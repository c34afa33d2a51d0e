apiVersion: v2
name: umbrella
version: 1.2.3
appVersion: "4.5"
dependencies:
- {name: part, version: 1.x, condition: part.enabled, import-values: [shared, {child: port, parent: imported.port}]}
- {name: part, version: 1.x, alias: second, tags: [extra]}
- {name: helpers, version: 1.0.0}
