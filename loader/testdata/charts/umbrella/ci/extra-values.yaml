tags: {extra: true}
global: {region: south}
dropped: null
