# Prometheus alert rules. They assume that the scrape job is named "grotto".
groups:
  - name: grotto
    rules:
      - alert: GrottoDown
        expr: up{job="grotto"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer"}
      - alert: GrottoDeviceRetired
        expr: grotto_device_retired == 1
        labels: {severity: critical}
        annotations: {summary: "Device {{ $labels.device }} of {{ $labels.instance }} is retired"}
      - alert: GrottoDeviceFaults
        expr: increase(grotto_device_faults_total[15m]) > 0
        labels: {severity: warning}
        annotations: {summary: "Device {{ $labels.device }} of {{ $labels.instance }} has faults"}
      - alert: GrottoParameterFileMissing
        expr: grotto_parameter_file_missing == 1
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} cannot prove {{ $labels.circuit }}"}
      - alert: GrottoPostFailed
        expr: increase(cuzk_proofs_failed{proof_kind=~"window_post|winning_post"}[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: "A {{ $labels.proof_kind }} failed on {{ $labels.instance }}"}
      - alert: GrottoKeyFailing
        expr: increase(grotto_key_proofs_total{outcome="failed"}[15m]) > 0
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} fails requests for {{ $labels.key }}"}
      - alert: GrottoRejectingRequests
        expr: rate(grotto_key_proofs_total{outcome="rejected"}[2m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} rejects requests for {{ $labels.key }}"}
      - alert: GrottoQueueSlow
        expr: histogram_quantile(0.95, sum by (key, le) (rate(grotto_key_queue_seconds_bucket[5m]))) > 10
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 5% of the requests for {{ $labels.key }} wait for more than 10 s"}
