"""A local OpenTelemetry collector, for the tests and the benchmarks."""

import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers["content-length"]))
        self.server.payloads_by_path[self.path].append(data)
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


class Collector(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.payloads_by_path = defaultdict(list)
        # With these variables, a server exports every signal to this collector.
        self.env = {
            "FASTAPI_OTEL_AUTO_CONFIGURE": "true",
            "OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{self.server_port}",
        }

    def list_spans(self):
        request = ExportTraceServiceRequest.FromString(
            b"".join(self.payloads_by_path["/v1/traces"])
        )
        scopes = [scope for entry in request.resource_spans for scope in entry.scope_spans]
        return [span for scope in scopes for span in scope.spans]

    def list_histograms(self):
        """Return the scope and the metric of each histogram in the last, cumulative export."""
        request = ExportMetricsServiceRequest.FromString(self.payloads_by_path["/v1/metrics"][-1])
        scopes = [scope for entry in request.resource_metrics for scope in entry.scope_metrics]
        return [
            (scope, metric)
            for scope in scopes
            for metric in scope.metrics
            if metric.HasField("histogram")
        ]


def get_attributes(record):
    return {item.key: item.value.string_value or item.value.int_value for item in record.attributes}


@contextmanager
def run_collector():
    with Collector() as collector:
        threading.Thread(target=collector.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield collector
        finally:
            collector.shutdown()
