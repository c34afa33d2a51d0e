apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec:
    os: {name: windows}
    hostNetwork: true
    securityContext: {windowsOptions: {hostProcess: true, runAsUserName: 'NT AUTHORITY\SYSTEM'}}
    initContainers: [{name: setup, image: "setup:1"}]
    containers: [{name: web, image: "web:1.0", securityContext: {windowsOptions: {hostProcess: true, gmsaCredentialSpecName: web}}}]
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  metadata:
    annotations:
      seccomp.security.alpha.kubernetes.io/pod: runtime/default
      container.seccomp.security.alpha.kubernetes.io/web: localhost/web.json
      container.apparmor.security.beta.kubernetes.io/web: localhost/web
      controller.kubernetes.io/pod-deletion-cost: "10"
      scheduler.alpha.kubernetes.io/tolerations: '[{"key": "spot", "operator": "Exists"}]'
  spec:
    securityContext: {seccompProfile: {type: RuntimeDefault}, seLinuxChangePolicy: Recursive, seLinuxOptions: {level: "s0:c1"}}
    resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
    containers:
    - name: web
      image: "web:1.0"
      resources: {claims: [{name: gpu, request: first}], limits: {example.com/gpu: "1"}}
      securityContext:
        seccompProfile: {type: Localhost, localhostProfile: web.json}
        appArmorProfile: {type: Localhost, localhostProfile: web}
