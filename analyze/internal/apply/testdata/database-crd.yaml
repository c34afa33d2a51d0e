apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: databases.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Database, plural: databases}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status:
            type: object
            properties:
              phase: {type: string, enum: [Pending, Ready]}
          spec:
            type: object
            required: [engine]
            x-kubernetes-validations:
            - {rule: "self.replicas >= oldSelf.replicas", message: replicas only grow}
            properties:
              engine: {type: string, enum: [postgres, mysql], x-kubernetes-validations: [{rule: self == oldSelf}]}
              replicas: {type: integer, default: 1, minimum: 1, maximum: 9}
              region: {type: string, pattern: "^[a-z]+-[0-9]$", nullable: true}
              port: {x-kubernetes-int-or-string: true}
              tags: {type: array, maxItems: 3, x-kubernetes-list-type: set, items: {type: string}}
              settings: {type: object, additionalProperties: {type: string}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
              backup:
                type: object
                default: {}
                properties:
                  enabled: {type: boolean, default: false}
                  keep: {type: integer, default: 7}
              users:
                type: array
                maxItems: 8
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, maxLength: 20}
                    role: {type: string, maxLength: 20, default: reader, x-kubernetes-validations: [{rule: self == oldSelf}]}
