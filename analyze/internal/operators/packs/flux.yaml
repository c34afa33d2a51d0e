# The loader models reinstalls, deletions, suspension and dependency cycles.
name: flux
source: github.com/fluxcd/helm-controller, github.com/fluxcd/kustomize-controller, github.com/fluxcd/source-controller
release: helm-controller 1.6 (0f61a86), kustomize-controller 1.9 (186fb3b), source-controller 1.9 (39b711b1)
kinds:
  - group: helm.toolkit.fluxcd.io
    kinds: [HelmRelease]
    # targetNamespace has none: writing it out renames the release.
    defaults:
      spec.releaseName: "self.?targetNamespace.orValue('') != '' ? self.targetNamespace + '-' + name : name"
      spec.storageNamespace: ns
      spec.suspend: "false"
      spec.chart.spec.version: "'*'"
      spec.chart.spec.reconcileStrategy: "'ChartVersion'"
      spec.chart.spec.sourceRef.namespace: ns
      spec.chartRef.namespace: ns
      spec.dependsOn[*].namespace: ns
      spec.valuesFrom[*].valuesKey: "'values.yaml'"
      spec.valuesFrom[*].optional: "false"
    refers:
      - id: release-source
        at: spec.chart.spec.sourceRef
        kind: HelmRepository.source.toolkit.fluxcd.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        source: helmrelease_types.go
      - id: release-chart
        at: spec.chartRef
        kind: OCIRepository.source.toolkit.fluxcd.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        source: helmrelease_types.go
      - id: release-values
        at: spec.valuesFrom[*]
        kind: ConfigMap
        kindFrom: self.kind
        name: self.name
        key: self.valuesKey
        optional: self.optional
        needsPart: true
        source: helmreleases.md
      - id: release-dependency
        at: spec.dependsOn[*]
        kind: HelmRelease.helm.toolkit.fluxcd.io
        name: self.name
        namespace: self.namespace
        use: depends
        source: helmrelease_types.go
      - {id: release-kubeconfig, at: spec.kubeConfig.secretRef, kind: Secret, name: self.name, key: self.key, source: helmreleases.md}
      - {id: release-cluster, at: spec.kubeConfig.configMapRef, kind: ConfigMap, name: self.name, source: helmreleases.md}
      # Beside a kubeConfig, the account is in the other cluster.
      - id: release-account
        at: spec.serviceAccountName
        when: "!has(object.spec.kubeConfig)"
        kind: ServiceAccount
        name: self
        source: helmrelease_controller.go

  - group: kustomize.toolkit.fluxcd.io
    kinds: [Kustomization]
    defaults:
      spec.deletionPolicy: "'MirrorPrune'"
      spec.force: "false"
      spec.suspend: "false"
      spec.wait: "false"
      spec.sourceRef.namespace: ns
      spec.dependsOn[*].namespace: ns
      spec.postBuild.substituteFrom[*].optional: "false"
    refers:
      - id: kustomization-source
        at: spec.sourceRef
        kind: GitRepository.source.toolkit.fluxcd.io
        kindFrom: self.kind
        name: self.name
        namespace: self.namespace
        source: kustomization_types.go
      - id: kustomization-dependency
        at: spec.dependsOn[*]
        kind: Kustomization.kustomize.toolkit.fluxcd.io
        name: self.name
        namespace: self.namespace
        use: depends
        source: kustomization_types.go
      - id: kustomization-variables
        at: spec.postBuild.substituteFrom[*]
        kind: ConfigMap
        kindFrom: self.kind
        name: self.name
        optional: self.optional
        source: kustomization_types.go
      - {id: decryption-keys, at: spec.decryption.secretRef, kind: Secret, name: self.name, source: decryptor.go}
      - {id: decryption-account, at: spec.decryption.serviceAccountName, kind: ServiceAccount, name: self, source: kustomization_types.go}
      - {id: kustomization-kubeconfig, at: spec.kubeConfig.secretRef, kind: Secret, name: self.name, key: self.key, source: kustomization_types.go}
      - {id: kustomization-cluster, at: spec.kubeConfig.configMapRef, kind: ConfigMap, name: self.name, source: kustomization_types.go}
      - id: kustomization-account
        at: spec.serviceAccountName
        when: "!has(object.spec.kubeConfig)"
        kind: ServiceAccount
        name: self
        source: kustomization_controller.go

  - group: source.toolkit.fluxcd.io
    kinds: [OCIRepository]
    defaults:
      spec.provider: "'generic'"
      spec.timeout: "'60s'"
    edits:
      # A tag that moves together with its digest only labels it, so that edit is not reported.
      - id: oci-beside-digest
        at: [spec.ref.tag, spec.ref.semver, spec.ref.semverFilter]
        when: self != null && object.spec.ref.digest != '' && object.spec.ref.digest == oldObject.spec.ref.digest
        outcome: ignored
        because: the digest beside it decides what is pulled
        fix: change spec.ref.digest too, or remove it
        source: ocirepository_controller.go
      - id: oci-beside-semver
        at: [spec.ref.tag]
        when: self != null && object.spec.ref.semver != '' && object.spec.ref.?digest.orValue('') == ''
        outcome: ignored
        because: the version range beside it decides what is pulled
        fix: change spec.ref.semver instead, or remove it
        source: ocirepository_controller.go
    refers:
      - {id: oci-credentials, at: spec.secretRef, kind: Secret, name: self.name, source: ocirepository_types.go}
      - {id: oci-certificate, at: spec.certSecretRef, kind: Secret, name: self.name, source: ocirepository_types.go}
      - {id: oci-proxy, at: spec.proxySecretRef, kind: Secret, name: self.name, source: ocirepository_types.go}
      - {id: oci-signers, at: spec.verify.secretRef, kind: Secret, name: self.name, source: ocirepository_types.go}
      - {id: oci-account, at: spec.serviceAccountName, kind: ServiceAccount, name: self, source: ocirepository_controller.go}

  - group: source.toolkit.fluxcd.io
    kinds: [GitRepository]
    defaults:
      spec.provider: "'generic'"
      spec.timeout: "'60s'"
    # The git client tries commit, name, tag, semver and branch in that order, though the docs put semver before tag.
    # Beside a commit, the branch still says what to clone.
    edits:
      - id: git-beside-commit
        at: [spec.ref.name, spec.ref.tag, spec.ref.semver]
        when: self != null && object.spec.ref.commit != '' && object.spec.ref.commit == oldObject.spec.ref.commit
        outcome: ignored
        because: the commit beside it decides what is checked out
        fix: change spec.ref.commit too, or remove it
        source: gitrepositories.md
      - id: git-beside-name
        at: [spec.ref.tag, spec.ref.semver, spec.ref.branch]
        when: self != null && object.spec.ref.name != '' && object.spec.ref.?commit.orValue('') == ''
        outcome: ignored
        because: the reference name beside it decides what is checked out
        fix: change spec.ref.name instead, or remove it
        source: gitrepositories.md
      - id: git-beside-tag
        at: [spec.ref.semver, spec.ref.branch]
        when: self != null && object.spec.ref.tag != '' && ['commit', 'name'].all(f, object.spec.ref[?f].orValue('') == '')
        outcome: ignored
        because: the tag beside it decides what is checked out
        fix: change spec.ref.tag instead, or remove it
        source: gogit/client.go of github.com/fluxcd/pkg/git 0.52
      - id: git-beside-semver
        at: [spec.ref.branch]
        when: self != null && object.spec.ref.semver != '' && ['commit', 'name', 'tag'].all(f, object.spec.ref[?f].orValue('') == '')
        outcome: ignored
        because: the version range beside it decides what is checked out
        fix: change spec.ref.semver instead, or remove it
        source: gitrepositories.md
    refers:
      - {id: git-credentials, at: spec.secretRef, kind: Secret, name: self.name, source: gitrepository_types.go}
      - {id: git-proxy, at: spec.proxySecretRef, kind: Secret, name: self.name, source: gitrepository_types.go}
      - {id: git-signers, at: spec.verify.secretRef, kind: Secret, name: self.name, source: gitrepository_types.go}
      - {id: git-account, at: spec.serviceAccountName, kind: ServiceAccount, name: self, source: gitrepository_controller.go}
      - id: git-include
        at: spec.include[*].repository
        kind: GitRepository.source.toolkit.fluxcd.io
        name: self.name
        source: gitrepository_types.go

  - group: source.toolkit.fluxcd.io
    kinds: [HelmRepository]
    defaults:
      spec.provider: "'generic'"
      spec.type: "'default'"
    refers:
      - {id: repository-credentials, at: spec.secretRef, kind: Secret, name: self.name, source: helmrepository_types.go}
      - {id: repository-certificate, at: spec.certSecretRef, kind: Secret, name: self.name, source: helmrepository_types.go}

  - group: source.toolkit.fluxcd.io
    kinds: [HelmChart]
    defaults:
      spec.version: "'*'"
      spec.reconcileStrategy: "'ChartVersion'"
    refers:
      - id: chart-source
        at: spec.sourceRef
        kind: HelmRepository.source.toolkit.fluxcd.io
        kindFrom: self.kind
        name: self.name
        source: helmchart_types.go

  - group: source.toolkit.fluxcd.io
    kinds: [Bucket]
    defaults:
      spec.provider: "'generic'"
      spec.timeout: "'60s'"
    refers:
      - {id: bucket-credentials, at: spec.secretRef, kind: Secret, name: self.name, source: bucket_types.go}
      - {id: bucket-certificate, at: spec.certSecretRef, kind: Secret, name: self.name, source: bucket_types.go}
      - {id: bucket-proxy, at: spec.proxySecretRef, kind: Secret, name: self.name, source: bucket_types.go}
      - {id: bucket-account, at: spec.serviceAccountName, kind: ServiceAccount, name: self, source: bucket_controller.go}
