name: cert-manager
source: github.com/cert-manager/cert-manager
release: 1.21 (2d0d7f7f7)
kinds:
  - group: cert-manager.io
    kinds: [Certificate]
    # usages has none: writing out its default makes a new request.
    defaults:
      spec.duration: "'2160h'"
      spec.isCA: "false"
      spec.encodeUsagesInRequest: "true"
      spec.revisionHistoryLimit: "1"
      spec.issuerRef.kind: "'Issuer'"
      spec.issuerRef.group: "'cert-manager.io'"
      spec.privateKey: "{}"
      spec.privateKey.algorithm: "'RSA'"
      spec.privateKey.encoding: "'PKCS1'"
      spec.privateKey.rotationPolicy: "'Always'"
      spec.privateKey.size: "self.?algorithm.orValue('RSA') == 'ECDSA' ? 256 : 2048"
    variables:
      key: object.spec.privateKey
    states:
      - id: names-nobody
        at: [spec]
        when: >-
          ['commonName', 'literalSubject', 'dnsNames', 'ipAddresses', 'uris', 'emailAddresses', 'otherNames']
          .all(f, size(object.spec[?f].orValue('')) == 0)
        outcome: refused
        because: the certificate would be for no name or address
        fix: set spec.dnsNames or spec.commonName
        source: validation/certificate.go
      - id: duration-too-short
        at: [spec.duration]
        when: duration(object.spec.duration) < duration('1h')
        outcome: refused
        because: a certificate must last an hour or more
        fix: set spec.duration to at least 1h
        source: validation/certificate.go
      - id: renewal-out-of-range
        at: [spec.renewBefore]
        when: >-
          duration(object.spec.renewBefore) >= duration(object.spec.duration) || duration(object.spec.renewBefore) < duration('5m')
        outcome: refused
        because: renewBefore must be five minutes or more, and shorter than the duration
        fix: change spec.renewBefore, or remove it
        source: validation/certificate.go
      - id: key-size
        at: [spec.privateKey.size]
        when: >-
          variables.key.size > 0 && (variables.key.algorithm == 'ECDSA' && !(variables.key.size in [256, 384, 521]) ||
          variables.key.algorithm == 'RSA' && (variables.key.size < 2048 || variables.key.size > 8192))
        outcome: refused
        because: an RSA key has 2048 to 8192 bits, and an ECDSA key 256, 384 or 521
        fix: choose a size that suits the algorithm, or remove it
        source: validation/certificate.go
    edits:
      - id: key-kept
        at: [spec.privateKey]
        when: >-
          self.rotationPolicy == 'Never' && object.spec.secretName == oldObject.spec.secretName &&
          (self.algorithm != oldSelf.algorithm || self.algorithm != 'Ed25519' && self.size != oldSelf.size)
        outcome: stalls
        because: that needs a new private key, which rotationPolicy Never forbids
        fix: set spec.privateKey.rotationPolicy to Always
        source: keymanager_controller.go
      - id: key-replaced
        at: [spec.privateKey]
        when: self.algorithm != oldSelf.algorithm || self.algorithm != 'Ed25519' && self.size != oldSelf.size
        outcome: updates
        because: the certificate is issued again, with a new private key
        source: pki/match.go
      # The order of these lists does not count.
      - id: lists-reissue
        at: [spec.dnsNames, spec.ipAddresses, spec.uris, spec.emailAddresses, spec.usages]
        when: "!sets.equivalent(self == null ? [] : self, oldSelf == null ? [] : oldSelf)"
        outcome: updates
        because: the certificate is issued again, with a new private key unless rotationPolicy is Never
        assumes: cert-manager is at 1.18 or later
        source: pki/match.go
      - id: fields-reissue
        at: [spec.commonName, spec.subject, spec.literalSubject, spec.isCA, spec.issuerRef]
        outcome: updates
        because: the certificate is issued again, with a new private key unless rotationPolicy is Never
        assumes: cert-manager is at 1.18 or later
        source: pki/match.go
      - id: duration-reissues
        at: [spec.duration]
        when: duration(self) != duration(oldSelf)
        outcome: updates
        because: the certificate is issued again, at once if both sides write a duration and otherwise at its renewal
        source: pki/match.go
      - id: secret-renamed
        at: [spec.secretName]
        outcome: updates
        because: the certificate moves to the new Secret, and the old one is no longer renewed
        source: policies/policies.go
    provides:
      # ca.crt is there only if the issuer returns one.
      - id: certificate-secret
        kind: Secret
        name: object.spec.secretName
        keys: >-
          ['tls.crt', 'tls.key', 'ca.crt'] +
          object.spec.?additionalOutputFormats.orValue([]).map(f, f.type == 'DER' ? 'key.der' : 'tls-combined.pem') +
          (object.spec.?keystores.?jks.?create.orValue(false) ? ['keystore.jks', 'truststore.jks'] : []) +
          (object.spec.?keystores.?pkcs12.?create.orValue(false) ? ['keystore.p12', 'truststore.p12'] : [])
        outlives: "true"
        exclusive: true
        assumes: cert-manager runs without --enable-certificate-owner-ref
        source: trigger_controller.go
    refers:
      - id: issuer
        at: spec.issuerRef
        kind: Issuer.cert-manager.io
        kindFrom: "self.kind != '' ? self.kind : 'Issuer'"
        groupFrom: "self.group != '' ? self.group : 'cert-manager.io'"
        name: self.name
        source: types_certificate.go
      - id: keystore-password
        at: spec.keystores.*
        when: self.create && has(self.passwordSecretRef)
        kind: Secret
        name: self.passwordSecretRef.name
        key: self.passwordSecretRef.key
        source: types_certificate.go

  - group: cert-manager.io
    kinds: [Issuer]
    defaults:
      spec.acme.disableAccountKeyGeneration: "false"
      spec.acme.privateKeySecretRef.key: "'tls.key'"
    provides:
      - id: issuer-account-key
        at: spec.acme.privateKeySecretRef
        when: "!object.spec.acme.disableAccountKeyGeneration"
        kind: Secret
        name: self.name
        outlives: "true"
        source: acme/setup.go
    refers:
      - id: issuer-ca
        at: spec.ca.secretName
        kind: Secret
        name: self
        source: certmanager/v1/types_issuer.go
      - id: issuer-given-account-key
        at: spec.acme.privateKeySecretRef
        when: object.spec.acme.disableAccountKeyGeneration
        kind: Secret
        name: self.name
        key: self.key
        source: acme/setup.go
      - id: issuer-dns-credentials
        at: spec.acme.solvers[*].dns01.*.*
        when: type(self) == map && has(self.name) && has(self.key)
        kind: Secret
        name: self.name
        key: self.key
        source: acme/v1/types_issuer.go
      - id: issuer-vault-token
        at: spec.vault.auth.tokenSecretRef
        kind: Secret
        name: self.name
        key: self.key
        source: certmanager/v1/types_issuer.go
      - id: issuer-vault-login
        at: spec.vault.auth.*.secretRef
        kind: Secret
        name: self.name
        key: self.key
        source: certmanager/v1/types_issuer.go

  - group: cert-manager.io
    kinds: [ClusterIssuer]
    clusterScoped: true
    defaults:
      spec.acme.disableAccountKeyGeneration: "false"
      spec.acme.privateKeySecretRef.key: "'tls.key'"
    provides:
      - id: cluster-issuer-account-key
        at: spec.acme.privateKeySecretRef
        when: "!object.spec.acme.disableAccountKeyGeneration"
        kind: Secret
        name: self.name
        outlives: "true"
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: acme/setup.go
    refers:
      - id: cluster-issuer-ca
        at: spec.ca.secretName
        kind: Secret
        name: self
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: certmanager/v1/types_issuer.go
      - id: cluster-issuer-given-account-key
        at: spec.acme.privateKeySecretRef
        when: object.spec.acme.disableAccountKeyGeneration
        kind: Secret
        name: self.name
        key: self.key
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: acme/setup.go
      - id: cluster-issuer-dns-credentials
        at: spec.acme.solvers[*].dns01.*.*
        when: type(self) == map && has(self.name) && has(self.key)
        kind: Secret
        name: self.name
        key: self.key
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: acme/v1/types_issuer.go
      - id: cluster-issuer-vault-token
        at: spec.vault.auth.tokenSecretRef
        kind: Secret
        name: self.name
        key: self.key
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: certmanager/v1/types_issuer.go
      - id: cluster-issuer-vault-login
        at: spec.vault.auth.*.secretRef
        kind: Secret
        name: self.name
        key: self.key
        namespace: "'cert-manager'"
        assumes: the cluster resource namespace is cert-manager
        source: certmanager/v1/types_issuer.go

  # Both issuer annotations at once, or one Secret in two entries, stop every certificate of the Ingress.
  - group: networking.k8s.io
    kinds: [Ingress]
    provides:
      - id: ingress-secret
        at: spec.tls[*]
        when: >-
          (annotation('cert-manager.io/issuer') != '') != (annotation('cert-manager.io/cluster-issuer') != '') &&
          size(self.hosts) > 0 && object.spec.tls.exists_one(t, t.?secretName.orValue('') == self.secretName)
        kind: Secret
        name: self.secretName
        outlives: "true"
        assumes: cert-manager runs without --enable-certificate-owner-ref
        source: certificate-shim/sync.go
      - id: ingress-acme-secret
        at: spec.tls[*]
        when: >-
          annotation('kubernetes.io/tls-acme') in ['true', 'True', 'TRUE', 't', 'T', '1'] &&
          annotation('cert-manager.io/issuer') == '' && annotation('cert-manager.io/cluster-issuer') == '' &&
          size(self.hosts) > 0 && object.spec.tls.exists_one(t, t.?secretName.orValue('') == self.secretName)
        kind: Secret
        name: self.secretName
        outlives: "true"
        assumes: cert-manager has a default issuer
        source: certificate-shim/sync.go
    refers:
      - id: ingress-issuer
        at: metadata.annotations["cert-manager.io/issuer"]
        when: object.spec.tls.exists(t, has(t.hosts) && has(t.secretName))
        kind: Issuer.cert-manager.io
        kindFrom: object.metadata.annotations['cert-manager.io/issuer-kind']
        groupFrom: object.metadata.annotations['cert-manager.io/issuer-group']
        name: self
        source: certificate-shim/sync.go
      - id: ingress-cluster-issuer
        at: metadata.annotations["cert-manager.io/cluster-issuer"]
        when: object.spec.tls.exists(t, has(t.hosts) && has(t.secretName))
        kind: ClusterIssuer.cert-manager.io
        name: self
        source: certificate-shim/sync.go

  - group: gateway.networking.k8s.io
    kinds: [Gateway, ListenerSet]
    provides:
      - id: listener-secret
        at: spec.listeners[*].tls.certificateRefs[*]
        when: >-
          (annotation('cert-manager.io/issuer') != '') != (annotation('cert-manager.io/cluster-issuer') != '') &&
          object.spec.listeners.exists(l, self in l.?tls.?certificateRefs.orValue([]) &&
          l.protocol in ['HTTPS', 'TLS'] && l.?hostname.orValue('') != '' && l.tls.?mode.orValue('Terminate') == 'Terminate' &&
          l.tls.certificateRefs.all(r, r.?kind.orValue('Secret') == 'Secret' && r.?namespace.orValue(ns) == ns) &&
          !annotation('cert-manager.io/ignore-tls-listeners').split(',').exists(skipped, skipped.trim() == l.name))
        kind: Secret
        name: self.name
        outlives: "true"
        assumes: cert-manager has its support for Gateway API switched on
        source: certificate-shim/sync.go
    refers:
      - id: listener-issuer
        at: metadata.annotations["cert-manager.io/issuer"]
        when: object.spec.listeners.exists(l, has(l.hostname) && l.?tls.?certificateRefs.hasValue())
        kind: Issuer.cert-manager.io
        kindFrom: object.metadata.annotations['cert-manager.io/issuer-kind']
        groupFrom: object.metadata.annotations['cert-manager.io/issuer-group']
        name: self
        assumes: cert-manager has its support for Gateway API switched on
        source: certificate-shim/sync.go
      - id: listener-cluster-issuer
        at: metadata.annotations["cert-manager.io/cluster-issuer"]
        when: object.spec.listeners.exists(l, has(l.hostname) && l.?tls.?certificateRefs.hasValue())
        kind: ClusterIssuer.cert-manager.io
        name: self
        assumes: cert-manager has its support for Gateway API switched on
        source: certificate-shim/sync.go
