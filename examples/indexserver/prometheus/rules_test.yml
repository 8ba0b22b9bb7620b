rule_files:
  - rules.yml

tests:
  - name: a leak raises both alerts, and busy reloads raise neither
    interval: 1m
    input_series:
      - series: swiftarc_objects{instance="leaky", type="main.index", state="Live"}
        values: 1+1x20
      - series: swiftarc_objects{instance="leaky", type="main.index", state="Deinited"}
        values: 1+0x20
      - series: swiftarc_objects{instance="busy", type="main.index", state="Live"}
        values: 1 3 1 4 1 2 1 5 1 3 1 4 1 2 1 5 1 3 1 4 6
      - series: swiftarc_objects{instance="busy", type="main.index", state="Deinited"}
        values: 1 stale _x12 1 stale _ _ _ _ 1
    alert_rule_test:
      - eval_time: 20m
        alertname: OldIndexesStay
        exp_alerts:
          - exp_labels: {instance: leaky, type: main.index, state: Live}
      - eval_time: 20m
        alertname: ZombiesStay
        exp_alerts:
          - exp_labels: {instance: leaky, type: main.index, state: Deinited}
