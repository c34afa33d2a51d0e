part: {enabled: false}
