- objects: |
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
  cases:
    - {about: no name is left, new: {spec: {dnsNames: null}}, rules: [invalid-object]}
    - {about: a common name is enough, new: {spec: {dnsNames: null, commonName: a}}, rules: []}
    - {about: under an hour, new: {spec: {duration: 30m}}, rules: [invalid-object]}
    - {about: renewal before the start, new: {spec: {duration: 24h, renewBefore: 48h}}, rules: [invalid-object]}
    - {about: renewal within the default duration, new: {spec: {renewBefore: 360h}}, rules: []}
    - about: an RSA size for ECDSA
      old: {spec: {privateKey: {size: 4096}}}
      new: {spec: {privateKey: {algorithm: ECDSA}}}
      rules: [invalid-object]
    - {about: another algorithm, new: {spec: {privateKey: {algorithm: ECDSA}}}, rules: []}
    - about: another algorithm for a key that is kept
      old: {spec: {privateKey: {rotationPolicy: Never}}}
      new: {spec: {privateKey: {algorithm: ECDSA}}}
      rules: [invalid-object]
    - about: defaults are written out for a key that is kept
      old: {spec: {privateKey: {rotationPolicy: Never}}}
      new: {spec: {privateKey: {algorithm: RSA, size: 2048}}}
      rules: []
    - about: a kept key in a new Secret
      old: {spec: {privateKey: {rotationPolicy: Never}}}
      new: {spec: {secretName: next, privateKey: {size: 4096}}}
      rules: []
    - {about: another name, new: {spec: {dnsNames: [b.example.com]}}, rules: []}
    - {about: another issuer, new: {spec: {issuerRef: {name: other}}}, rules: []}
    - {about: another duration, old: {spec: {duration: 24h}}, new: {spec: {duration: 48h}}, rules: []}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: user, namespace: shop},
     spec: {containers: [{name: a, image: "a:1", env: [{name: A, valueFrom: {secretKeyRef: {name: web-tls, key: tls.crt}}}]}]}}
  cases:
    - {about: the Secret outlives the Certificate, new: absent, rules: ["reference-broken:warning"]}
    - {about: the Secret is renamed, new: {spec: {secretName: next}}, rules: ["reference-broken:warning"]}
    - {about: a reissue, new: {spec: {commonName: a}}, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {tls.crt: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: user, namespace: shop},
     spec: {containers: [{name: a, image: "a:1", env: [{name: A, valueFrom: {secretKeyRef: {name: web-tls, key: tls.crt}}}]}]}}
  cases:
    - {about: the Certificate makes the Secret, new: absent, rules: []}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: second, namespace: shop},
     spec: {secretName: other, dnsNames: [a.example.com], issuerRef: {name: ca}}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
  cases:
    - {about: two Certificates for one Secret, new: {spec: {secretName: web-tls}}, rules: [invalid-object]}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: ca, namespace: shop},
     spec: {selfSigned: {}}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
  cases:
    - {about: the Issuer goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca},
     spec: {selfSigned: {}}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca}}}
  cases:
    - {about: only a ClusterIssuer of that name goes, new: absent, rules: []}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca},
     spec: {selfSigned: {}}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca, kind: ClusterIssuer}}}
  cases:
    - {about: the ClusterIssuer goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: ca, namespace: shop},
     spec: {selfSigned: {}}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: web, namespace: shop},
     spec: {secretName: web-tls, dnsNames: [a.example.com], issuerRef: {name: ca, group: example.com}}}
  cases:
    - {about: the issuer is of another group, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: root, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: ca, namespace: shop},
     spec: {ca: {secretName: root}}}
  cases:
    - {about: the key pair of an Issuer goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: root, namespace: cert-manager},
     stringData: {password: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca},
     spec: {ca: {secretName: root}}}
  cases:
    - {about: the key pair of a ClusterIssuer goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: account, namespace: shop},
     stringData: {tls.key: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: acme, namespace: shop},
     spec: {acme: {server: "https://example.com", privateKeySecretRef: {name: account}}}}
    ---
    {apiVersion: v1, kind: Pod, metadata: {name: user, namespace: shop},
     spec: {containers: [{name: a, image: "a:1", env: [{name: A, valueFrom: {secretKeyRef: {name: account, key: tls.key}}}]}]}}
  cases:
    - {about: the Issuer makes its account key, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: account, namespace: shop},
     stringData: {tls.key: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: acme, namespace: shop},
     spec: {acme: {server: "https://example.com", privateKeySecretRef: {name: account}, disableAccountKeyGeneration: true}}}
  cases:
    - {about: the Issuer may not make its account key, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: dns, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: acme, namespace: shop},
     spec: {acme: {server: "https://example.com", privateKeySecretRef: {name: account},
     solvers: [{dns01: {cnameStrategy: Follow, cloudflare: {email: a, apiTokenSecretRef: {name: dns, key: password}}}}]}}}
  cases:
    - {about: the credentials of a solver go, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: the annotation makes the Secret, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {kubernetes.io/tls-acme: "true"}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: tls-acme makes the Secret, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {kubernetes.io/tls-acme: "false"}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: tls-acme is off, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {tls: [{secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: an entry without hosts makes no Secret, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca, cert-manager.io/issuer: ca}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: two issuers make no Secret, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: the annotation goes, new: {metadata: {annotations: null}}, rules: ["reference-broken:warning"]}
    - {about: the Ingress goes, new: absent, rules: []}

- objects: |
    {apiVersion: cert-manager.io/v1, kind: ClusterIssuer, metadata: {name: ca},
     spec: {selfSigned: {}}}
    ---
    {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: web, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {tls: [{hosts: [a.example.com], secretName: web-tls}], defaultBackend: {service: {name: web, port: {number: 80}}}}}
  cases:
    - {about: the issuer of an Ingress goes, new: absent, rules: [reference-broken]}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {gatewayClassName: public, listeners: [{name: a, protocol: HTTPS, port: 443, hostname: a.example.com, tls: {certificateRefs: [{name: web-tls}]}}]}}
  cases:
    - {about: a Gateway makes the Secret, new: absent, rules: []}

- objects: |
    {apiVersion: v1, kind: Secret, metadata: {name: web-tls, namespace: shop},
     stringData: {password: made-up}}
    ---
    {apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: edge, namespace: shop, annotations: {cert-manager.io/cluster-issuer: ca}},
     spec: {gatewayClassName: public, listeners: [{name: a, protocol: HTTPS, port: 443, tls: {certificateRefs: [{name: web-tls}]}}]}}
  cases:
    - {about: a listener without a hostname makes no Secret, new: absent, rules: [reference-broken]}
