- objects: |
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: the sidecars lose the routes, new: {spec: {gateways: [edge]}}, rules: []}
    - {about: mesh is written out, new: {spec: {gateways: [mesh]}}, rules: []}
    - {about: a host outside the cluster, new: {spec: {http: [{route: [{destination: {host: api.example.com}}]}]}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: web, port: {number: 80}}}]}]}}
  cases:
    - {about: the Service goes, new: absent, rules: [reference-broken]}
    - {about: its port changes, new: {spec: {ports: [{name: http, port: 81}]}}, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], tcp: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: the Service of a TCP route goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: bank},
     spec: {hosts: [web], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: a short name is of the namespace of the rule, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: bank},
     spec: {hosts: [web], http: [{route: [{destination: {host: web.shop.svc.cluster.local}}]}]}}
  cases:
    - {about: a full name reaches another namespace, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [other], http: [{route: [{destination: {host: other}}], mirror: {host: web}}]}}
  cases:
    - {about: a mirror goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web, namespace: shop},
     spec: {host: web.shop.svc.cluster.local, subsets: [{name: v1, labels: {version: v1}}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: web, subset: v1}}]}]}}
  cases:
    - {about: the rule of a subset goes, new: absent, rules: [reference-broken]}
    - {about: the subset is renamed, new: {spec: {subsets: [{name: old, labels: {version: v1}}]}}, rules: [reference-broken]}
    - {about: the host is shortened, new: {spec: {host: web}}, rules: []}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web, namespace: shop},
     spec: {host: web, subsets: [{name: v1, labels: {version: v1}}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: no subset is named, new: absent, rules: []}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: DestinationRule, metadata: {name: web, namespace: shop},
     spec: {host: web, subsets: [{name: v1, labels: {version: v1}}]}}
    ---
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop},
     spec: {replicas: 2, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web, version: v1}},
     spec: {containers: [{name: web, image: "web:1"}]}}}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: web, subset: v1}}]}]}}
  cases:
    - {about: the subset loses its pods, new: {spec: {subsets: [{name: v1, labels: {version: v2}}]}}, rules: ["selector-lost:warning"]}
    - {about: a subset without labels has every pod, new: {spec: {subsets: [{name: v1}]}}, rules: []}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop},
     spec: {servers: [{port: {number: 80, name: http, protocol: HTTP}, hosts: ["*"]}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], gateways: [mesh, edge], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: the Gateway goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: edge, namespace: infra},
     spec: {servers: [{port: {number: 80, name: http, protocol: HTTP}, hosts: ["*"]}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], gateways: [infra/edge], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: a Gateway in another namespace goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: edge, namespace: infra},
     spec: {servers: [{port: {number: 80, name: http, protocol: HTTP}, hosts: ["*"]}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], gateways: [edge], http: [{route: [{destination: {host: web}}]}]}}
  cases:
    - {about: only a namesake of the Gateway goes, new: absent, rules: []}

- objects: |
    {apiVersion: networking.istio.io/v1, kind: ServiceEntry, metadata: {name: api, namespace: shop},
     spec: {hosts: [api.example.com], ports: [{number: 443, name: tls, protocol: TLS}]}}
    ---
    {apiVersion: networking.istio.io/v1, kind: VirtualService, metadata: {name: web, namespace: shop},
     spec: {hosts: [web], http: [{route: [{destination: {host: api.example.com, port: {number: 443}}}]}]}}
  cases:
    - {about: the entry of a host goes, new: absent, rules: [reference-broken]}
    - {about: its port changes, new: {spec: {ports: [{number: 8443, name: tls, protocol: TLS}]}}, rules: [reference-broken]}
