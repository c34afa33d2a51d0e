- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: public},
     spec: {controllerName: example.com/a}}
  cases:
    - {about: another controller, new: {spec: {controllerName: example.com/b}}, rules: [immutable-field]}
    - {about: a description, new: {spec: {description: a}}, rules: []}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: public},
     spec: {controllerName: example.com/a}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: http, protocol: HTTP, port: 80}]}}
  cases:
    - {about: the class goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - {about: the backend goes, new: absent, rules: [reference-broken]}
    - {about: its port changes, new: {spec: {ports: [{name: http, port: 81, targetPort: 8080}]}}, rules: [reference-broken]}
    - {about: its target port changes, new: {spec: {ports: [{name: http, port: 80, targetPort: 9090}]}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80, weight: 0}]}]}}
  cases:
    - {about: a backend without traffic goes, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80, group: multicluster.x-k8s.io, kind: ServiceImport}]}]}}
  cases:
    - {about: the backend is of another kind, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: GRPCRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - {about: the backend of a GRPCRoute goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: TCPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - {about: the backend of a TCPRoute goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{port: 53, protocol: UDP}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: UDPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, port: 53}]}]}}
  cases:
    - {about: the port of a UDPRoute turns to TCP, new: {spec: {ports: [{port: 53, protocol: TCP}]}}, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {rules: [{filters: [{type: RequestMirror, requestMirror: {backendRef: {name: web, port: 80}}}]}]}}
  cases:
    - {about: a mirror goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{group: "", kind: Service, name: web}], rules: [{backendRefs: [{name: other, port: 80}]}]}}
  cases:
    - {about: a Service that is a parent goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: http, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], hostnames: [a.example.com], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - {about: the Gateway goes, new: absent, rules: [reference-broken]}
    - {about: a listener that nothing names is renamed, new: {spec: {listeners: [{protocol: HTTP, port: 80, name: plain}]}}, rules: []}
    - about: no hostname is shared
      new: {spec: {listeners: [{protocol: HTTP, port: 80, name: http, hostname: b.example.com}]}}
      rules: [reference-broken]
    - about: a wildcard covers the hostname
      new: {spec: {listeners: [{protocol: HTTP, port: 80, name: http, hostname: "*.example.com"}]}}
      rules: []

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: http, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge, sectionName: http}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - {about: a named listener is renamed, new: {spec: {listeners: [{protocol: HTTP, port: 80, name: plain}]}}, rules: [reference-broken]}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: infra},
     spec: {gatewayClassName: public, listeners: [{name: http, protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: All}}}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge, namespace: infra}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - about: other namespaces are shut out by default
      new: {spec: {listeners: [{protocol: HTTP, port: 80, name: http}]}}
      rules: [reference-broken]

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: a, protocol: TLS, port: 443, tls: {certificateRefs: [{name: tls}]}}]}}
  cases:
    - {about: the certificate goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: a, protocol: TLS, port: 443, tls: {mode: Passthrough, certificateRefs: [{name: tls}]}}]}}
  cases:
    - {about: a certificate that is not read goes, new: absent, rules: []}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: ReferenceGrant, metadata: {name: shop, namespace: infra},
     spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}], to: [{group: "", kind: Service}]}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: infra},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: web, namespace: infra, port: 80}]}]}}
  cases:
    - {about: the grant goes, new: absent, rules: [reference-broken]}
    - {about: the grant names the backend, new: {spec: {to: [{group: "", kind: Service, name: web}]}}, rules: []}
    - {about: the grant names another Service, new: {spec: {to: [{group: "", kind: Service, name: other}]}}, rules: [reference-broken]}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: ReferenceGrant, metadata: {name: shop, namespace: infra},
     spec: {from: [{group: gateway.networking.k8s.io, kind: Gateway, namespace: shop}], to: [{group: "", kind: Secret}]}}
    ---
    {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: infra},
     stringData: {password: made-up}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {gatewayClassName: public, listeners: [{name: a, protocol: TLS, port: 443, tls: {certificateRefs: [{name: tls, namespace: infra}]}}]}}
  cases:
    - {about: the grant of a certificate goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: gateway.networking.k8s.io/v1, kind: ListenerSet, metadata: {name: more, namespace: shop},
     spec: {parentRef: {name: edge}, listeners: [{name: http, protocol: HTTP, port: 80}]}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web, namespace: shop},
     spec: {parentRefs: [{kind: ListenerSet, name: more, sectionName: http}], rules: [{backendRefs: [{name: web, port: 80}]}]}}
  cases:
    - about: a listener of a set is renamed
      new: {spec: {listeners: [{protocol: HTTP, port: 80, name: plain}]}}
      rules: [reference-broken]
