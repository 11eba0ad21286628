objectives:
  - {name: outage, selector: tier=1, lose: [cluster, region], downtimeSeconds: "<= 120"}
  - {name: blip, selector: tier=1, disconnect: [cluster], for: 20s, churn: {created: 0}}
