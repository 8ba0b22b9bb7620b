groups:
  - name: swiftarc
    rules:
      # A reload has two generations for a moment. With a leak, the number never falls back.
      - alert: OldIndexesStay
        expr: min_over_time(swiftarc_objects{type="main.index", state="Live"}[10m]) > 2
      # A type and state with no objects has no series, so this needs no threshold.
      - alert: ZombiesStay
        expr: swiftarc_objects{state="Deinited"}
        for: 10m
