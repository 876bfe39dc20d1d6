"""Settings for gRPC on loopback."""

_LARGEST_MESSAGE = 400 * 1024 * 1024  # Pulumi's own limit; schemas run to tens of megabytes.

CHANNEL_OPTIONS = (
    ("grpc.max_receive_message_length", _LARGEST_MESSAGE),
    ("grpc.max_send_message_length", _LARGEST_MESSAGE),
    # A provider's error travels as metadata, and can quote a whole resource.
    ("grpc.max_metadata_size", 16 * 1024 * 1024),
    ("grpc.enable_http_proxy", 0),
)
