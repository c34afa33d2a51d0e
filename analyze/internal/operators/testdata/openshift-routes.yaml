- objects: |
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: web}}}
  cases:
    - {about: another wildcard policy, new: {spec: {wildcardPolicy: Subdomain}}, rules: [immutable-field]}
    - about: the wildcard policy is dropped
      old: {spec: {wildcardPolicy: Subdomain}}
      new: {spec: {wildcardPolicy: null}}
      rules: [immutable-field]
    - {about: defaults are written out, new: {spec: {wildcardPolicy: None, to: {kind: Service, weight: 100}}}, rules: []}
    - {about: another host, new: {spec: {host: b.example.com}}, rules: []}
    - {about: a path with passthrough, new: {spec: {path: /a, tls: {termination: passthrough}}}, rules: [invalid-object]}
    - {about: a path with edge, new: {spec: {path: /a, tls: {termination: edge}}}, rules: []}
    - about: plain HTTP with passthrough
      new: {spec: {tls: {termination: passthrough, insecureEdgeTerminationPolicy: Allow}}}
      rules: [invalid-object]
    - about: a redirect with passthrough
      new: {spec: {tls: {termination: passthrough, insecureEdgeTerminationPolicy: Redirect}}}
      rules: []
    - {about: four alternates, new: {spec: {alternateBackends: [{name: a}, {name: b}, {name: c}, {name: d}]}}, rules: [invalid-object]}
    - {about: three alternates, new: {spec: {alternateBackends: [{name: a}, {name: b}, {name: c}]}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: web}, port: {targetPort: http}}}
  cases:
    - {about: the Service goes, new: absent, rules: [reference-broken]}
    - {about: the named port is renamed, new: {spec: {ports: [{name: web, port: 80, targetPort: 8080}]}}, rules: [reference-broken]}
    - {about: the named port gets other numbers, new: {spec: {ports: [{name: http, port: 81, targetPort: 9090}]}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: web}, port: {targetPort: 8080}}}
  cases:
    - {about: the port of the pods changes, new: {spec: {ports: [{name: http, port: 80, targetPort: 9090}]}}, rules: [reference-broken]}
    - {about: the port of the Service changes, new: {spec: {ports: [{name: web, port: 81, targetPort: 8080}]}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: other}, alternateBackends: [{name: web}]}}
  cases:
    - {about: an alternate goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Service, metadata: {name: web, namespace: shop},
     spec: {ports: [{name: http, port: 80, targetPort: 8080}]}}
    ---
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: other}, alternateBackends: [{name: web, weight: 0}]}}
  cases:
    - {about: an alternate without traffic goes, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: web, namespace: shop},
     spec: {host: a.example.com, to: {name: web}, tls: {termination: edge, externalCertificate: {name: tls}}}}
  cases:
    - {about: the certificate goes, new: absent, rules: [reference-broken]}
