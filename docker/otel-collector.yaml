# An OpenTelemetry Collector that forwards to Spanwake. To yours, add the exporter and name it in each pipeline.
receivers:
  otlp:
    protocols:
      http:
        endpoint: ${env:LISTEN:-127.0.0.1:14318}

processors:
  batch:
    # Spans with prompts are large, and a request over Spanwake's limit is refused whole.
    send_batch_size: 256
    send_batch_max_size: 256

exporters:
  # Older Collectors call it otlphttp.
  otlp_http/spanwake:
    endpoint: ${env:SPANWAKE_URL:-http://127.0.0.1:4318}
    headers:
      Authorization: Bearer ${env:SPANWAKE_KEY}

service:
  pipelines:
    # Do not sample by span: a run that lacks spans has the wrong cost.
    traces:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/spanwake]
    # Some runtimes send prompts as logs, and governance or drift as metrics.
    logs:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/spanwake]
    metrics:
      receivers: [otlp]
      processors: [batch]
      exporters: [otlp_http/spanwake]
