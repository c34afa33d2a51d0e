name: gateway-api
source: github.com/kubernetes-sigs/gateway-api
release: 1.6 (4564255ac)
kinds:
  - group: gateway.networking.k8s.io
    kinds: [GatewayClass]
    clusterScoped: true
    edits:
      - id: controller-name
        at: [spec.controllerName]
        outcome: refused
        because: a class keeps the controller that it was made with
        fix: add a class with another name, and move the Gateways to it
        source: gatewayclass_types.go

  - group: gateway.networking.k8s.io
    kinds: [ReferenceGrant]

  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    defaults:
      spec.addresses[*].type: "'IPAddress'"
      spec.listeners[*].allowedRoutes: "{}"
      spec.listeners[*].allowedRoutes.namespaces: "{}"
      spec.listeners[*].allowedRoutes.namespaces.from: "'Same'"
      spec.listeners[*].allowedRoutes.kinds[*].group: "'gateway.networking.k8s.io'"
      spec.listeners[*].tls.mode: "'Terminate'"
      spec.listeners[*].tls.certificateRefs[*].group: "''"
      spec.listeners[*].tls.certificateRefs[*].kind: "'Secret'"
      spec.listeners[*].tls.certificateRefs[*].namespace: ns
    provides:
      - id: gateway-listeners
        kind: Gateway.gateway.networking.k8s.io
        name: name
        listeners: object.spec.?listeners.orValue([]).map(l, l.name)
        source: gateway_types.go
    refers:
      # A listener that passes TLS through reads no certificate.
      - id: gateway-certificate
        at: spec.listeners[*].tls.certificateRefs[*]
        when: object.spec.listeners.exists(l, self in l.?tls.?certificateRefs.orValue([]) && l.tls.mode != 'Passthrough')
        kind: Secret
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        use: granted
        source: gateway_types.go
      - id: gateway-class
        at: spec.gatewayClassName
        kind: GatewayClass.gateway.networking.k8s.io
        name: self
        source: gateway_types.go

  - group: gateway.networking.k8s.io
    kinds: [ListenerSet]
    defaults:
      spec.listeners[*].allowedRoutes: "{}"
      spec.listeners[*].allowedRoutes.namespaces: "{}"
      spec.listeners[*].allowedRoutes.namespaces.from: "'Same'"
      spec.listeners[*].allowedRoutes.kinds[*].group: "'gateway.networking.k8s.io'"
      spec.listeners[*].tls.mode: "'Terminate'"
      spec.listeners[*].tls.certificateRefs[*].group: "''"
      spec.listeners[*].tls.certificateRefs[*].kind: "'Secret'"
      spec.listeners[*].tls.certificateRefs[*].namespace: ns
    provides:
      - id: set-listeners
        kind: ListenerSet.gateway.networking.k8s.io
        name: name
        listeners: object.spec.?listeners.orValue([]).map(l, l.name)
        source: listenerset_types.go
    refers:
      # A listener that passes TLS through reads no certificate.
      - id: set-certificate
        at: spec.listeners[*].tls.certificateRefs[*]
        when: object.spec.listeners.exists(l, self in l.?tls.?certificateRefs.orValue([]) && l.tls.mode != 'Passthrough')
        kind: Secret
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        use: granted
        source: listenerset_types.go
      - id: set-gateway
        at: spec.parentRef
        kind: Gateway.gateway.networking.k8s.io
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        source: listenerset_types.go

  # In every kind of route, a backend of weight 0 gets no traffic, and so may be missing.
  - group: gateway.networking.k8s.io
    kinds: [HTTPRoute]
    defaults:
      spec.parentRefs[*].group: "'gateway.networking.k8s.io'"
      spec.parentRefs[*].kind: "'Gateway'"
      spec.parentRefs[*].namespace: ns
      spec.rules: "[{}]"
      spec.rules[*].matches: "[{}]"
      spec.rules[*].matches[*].path: "{}"
      spec.rules[*].matches[*].path.type: "'PathPrefix'"
      spec.rules[*].matches[*].path.value: "'/'"
      spec.rules[*].matches[*].headers[*].type: "'Exact'"
      spec.rules[*].matches[*].queryParams[*].type: "'Exact'"
      spec.rules[*].filters[*].requestRedirect.statusCode: "302"
      spec.rules[*].backendRefs[*].group: "''"
      spec.rules[*].backendRefs[*].kind: "'Service'"
      spec.rules[*].backendRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].weight: "1"
    refers:
      - id: http-parent
        at: spec.parentRefs[*]
        when: self.group == 'gateway.networking.k8s.io' && self.kind in ['Gateway', 'ListenerSet']
        kind: Gateway.gateway.networking.k8s.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        listener: self.sectionName
        use: parent
        source: shared_types.go
      - id: http-mesh-parent
        at: spec.parentRefs[*]
        when: self.group == '' && self.kind == 'Service'
        kind: Service
        name: self.name
        namespace: self.namespace
        port: "has(self.sectionName) ? self.sectionName : self.port"
        source: shared_types.go
      - id: http-backend
        at: spec.rules[*].backendRefs[*]
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        optional: self.weight == 0
        use: granted
        source: object_reference_types.go
      - id: http-filter-backend
        at: spec.rules[*].filters[*].*.backendRef
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        use: granted
        source: httproute_types.go

  - group: gateway.networking.k8s.io
    kinds: [GRPCRoute]
    defaults:
      spec.parentRefs[*].group: "'gateway.networking.k8s.io'"
      spec.parentRefs[*].kind: "'Gateway'"
      spec.parentRefs[*].namespace: ns
      spec.rules[*].matches[*].method.type: "'Exact'"
      spec.rules[*].matches[*].headers[*].type: "'Exact'"
      spec.rules[*].backendRefs[*].group: "''"
      spec.rules[*].backendRefs[*].kind: "'Service'"
      spec.rules[*].backendRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].weight: "1"
    refers:
      - id: grpc-parent
        at: spec.parentRefs[*]
        when: self.group == 'gateway.networking.k8s.io' && self.kind in ['Gateway', 'ListenerSet']
        kind: Gateway.gateway.networking.k8s.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        listener: self.sectionName
        use: parent
        source: shared_types.go
      - id: grpc-mesh-parent
        at: spec.parentRefs[*]
        when: self.group == '' && self.kind == 'Service'
        kind: Service
        name: self.name
        namespace: self.namespace
        port: "has(self.sectionName) ? self.sectionName : self.port"
        source: shared_types.go
      - id: grpc-backend
        at: spec.rules[*].backendRefs[*]
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        optional: self.weight == 0
        use: granted
        source: object_reference_types.go
      - id: grpc-mirror
        at: spec.rules[*].filters[*].requestMirror.backendRef
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        use: granted
        source: grpcroute_types.go

  - group: gateway.networking.k8s.io
    kinds: [TCPRoute, TLSRoute]
    defaults:
      spec.parentRefs[*].group: "'gateway.networking.k8s.io'"
      spec.parentRefs[*].kind: "'Gateway'"
      spec.parentRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].group: "''"
      spec.rules[*].backendRefs[*].kind: "'Service'"
      spec.rules[*].backendRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].weight: "1"
    refers:
      - id: stream-parent
        at: spec.parentRefs[*]
        when: self.group == 'gateway.networking.k8s.io' && self.kind in ['Gateway', 'ListenerSet']
        kind: Gateway.gateway.networking.k8s.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        listener: self.sectionName
        use: parent
        source: shared_types.go
      - id: stream-mesh-parent
        at: spec.parentRefs[*]
        when: self.group == '' && self.kind == 'Service'
        kind: Service
        name: self.name
        namespace: self.namespace
        port: "has(self.sectionName) ? self.sectionName : self.port"
        source: shared_types.go
      - id: stream-backend
        at: spec.rules[*].backendRefs[*]
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        optional: self.weight == 0
        use: granted
        source: object_reference_types.go

  - group: gateway.networking.k8s.io
    kinds: [UDPRoute]
    defaults:
      spec.parentRefs[*].group: "'gateway.networking.k8s.io'"
      spec.parentRefs[*].kind: "'Gateway'"
      spec.parentRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].group: "''"
      spec.rules[*].backendRefs[*].kind: "'Service'"
      spec.rules[*].backendRefs[*].namespace: ns
      spec.rules[*].backendRefs[*].weight: "1"
    refers:
      - id: udp-parent
        at: spec.parentRefs[*]
        when: self.group == 'gateway.networking.k8s.io' && self.kind in ['Gateway', 'ListenerSet']
        kind: Gateway.gateway.networking.k8s.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        listener: self.sectionName
        use: parent
        source: shared_types.go
      - id: udp-mesh-parent
        at: spec.parentRefs[*]
        when: self.group == '' && self.kind == 'Service'
        kind: Service
        name: self.name
        namespace: self.namespace
        port: "has(self.sectionName) ? self.sectionName : self.port"
        protocol: "'UDP'"
        source: shared_types.go
      - id: udp-backend
        at: spec.rules[*].backendRefs[*]
        kind: Service
        kindFrom: self.kind
        groupFrom: self.group
        name: self.name
        namespace: self.namespace
        port: self.port
        protocol: "'UDP'"
        optional: self.weight == 0
        use: granted
        source: object_reference_types.go
