scrape_configs:
  - job_name: indexserver
    metrics_path: /debug/swiftarc/metrics
    static_configs:
      - targets: ["localhost:6060"]

rule_files:
  - rules.yml
