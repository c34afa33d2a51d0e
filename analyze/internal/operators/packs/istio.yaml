# Host is no real kind: it stands for the subsets that the DestinationRules of one host define.
name: istio
source: github.com/istio/api
release: 1.31 alpha (b8f8791d9)
kinds:
  - group: networking.istio.io
    kinds: [VirtualService]
    defaults:
      spec.gateways: "['mesh']"
    edits:
      - id: sidecars-dropped
        at: [spec.gateways]
        when: (size(oldSelf) == 0 || 'mesh' in oldSelf) && size(self) > 0 && !('mesh' in self)
        outcome: updates
        because: a list of gateways without mesh takes these routes away from the sidecars
        fix: add mesh to spec.gateways
        source: virtual_service.proto
    # spec.* is http, tls or tcp.
    refers:
      - id: route-service
        at: spec.*[*].route[*].destination
        kind: Service
        host: self.host
        port: self.port.number
        source: virtual_service.proto
      - id: route-subset
        at: spec.*[*].route[*].destination
        when: self.subset != ''
        kind: Host.networking.istio.io
        host: self.host
        subset: self.subset
        source: virtual_service.proto
      - id: mirror-service
        at: spec.http[*].mirror
        kind: Service
        host: self.host
        port: self.port.number
        source: virtual_service.proto
      - id: mirror-subset
        at: spec.http[*].mirror
        when: self.subset != ''
        kind: Host.networking.istio.io
        host: self.host
        subset: self.subset
        source: virtual_service.proto
      - id: mirrors-service
        at: spec.http[*].mirrors[*].destination
        kind: Service
        host: self.host
        port: self.port.number
        source: virtual_service.proto
      - id: mirrors-subset
        at: spec.http[*].mirrors[*].destination
        when: self.subset != ''
        kind: Host.networking.istio.io
        host: self.host
        subset: self.subset
        source: virtual_service.proto
      - id: gateway
        at: spec.gateways[*]
        when: self != 'mesh'
        kind: Gateway.networking.istio.io
        name: "self.contains('/') ? self.split('/')[1] : self"
        namespace: "self.contains('/') && !self.startsWith('./') ? self.split('/')[0] : ns"
        source: virtual_service.proto
      - id: match-gateway
        at: spec.*[*].match[*].gateways[*]
        when: self != 'mesh'
        kind: Gateway.networking.istio.io
        name: "self.contains('/') ? self.split('/')[1] : self"
        namespace: "self.contains('/') && !self.startsWith('./') ? self.split('/')[0] : ns"
        source: virtual_service.proto
      - id: delegate
        at: spec.http[*].delegate
        kind: VirtualService.networking.istio.io
        name: self.name
        namespace: self.namespace
        source: virtual_service.proto

  - group: networking.istio.io
    kinds: [DestinationRule]
    # A subset without labels has every endpoint.
    defaults:
      spec.subsets[*].labels: "{}"
    provides:
      - id: subsets
        kind: Host.networking.istio.io
        host: object.spec.host
        subsets: object.spec.?subsets.orValue([]).map(s, s.name)
        source: destination_rule.proto
    selects:
      - id: subset-pods
        at: spec.subsets[*].labels
        kind: Pod
        host: object.spec.host
        source: destination_rule.proto

  - group: networking.istio.io
    kinds: [ServiceEntry]
    provides:
      - id: entry-hosts
        at: spec.hosts[*]
        kind: Service
        host: self
        ports: "has(object.spec.ports) ? object.spec.ports.map(p, p.number) : null"
        source: service_entry.proto

  # A server's credentialName is a Secret beside the gateway's pods, whose namespace the resource does not give.
  - group: networking.istio.io
    kinds: [Gateway]
