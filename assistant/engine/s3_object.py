"""Prints the first of some objects that exists in an S3 backend, after a line with its key.

It runs as a script, so that it finds credentials in the same environment as the CLI.
Its arguments are the backend's URL and the keys. It prints nothing if none of them exists.
"""

import sys
from urllib.parse import parse_qsl, urlsplit

import boto3  # type: ignore[import-untyped]
from botocore.config import Config  # type: ignore[import-untyped]


def main() -> None:
    url, *keys = sys.argv[1:]
    parts = urlsplit(url)
    options = dict(parse_qsl(parts.query))

    def is_on(*names: str) -> bool:
        return any(options.get(name, "").lower() in ("1", "true") for name in names)

    endpoint = options.get("endpoint")
    if endpoint and "://" not in endpoint:
        endpoint = f"{'http' if is_on('disableSSL', 'disable_https') else 'https'}://{endpoint}"
    style = "path" if is_on("s3ForcePathStyle", "use_path_style") else "auto"
    config = Config(
        s3={"addressing_style": style},
        connect_timeout=10,
        read_timeout=30,
        retries={"max_attempts": 2},
    )
    session = boto3.Session(profile_name=options.get("profile"), region_name=options.get("region"))
    client = session.client("s3", endpoint_url=endpoint, config=config)
    prefix = f"{parts.path.strip('/')}/".lstrip("/")
    for key in keys:
        try:
            found = client.get_object(Bucket=parts.netloc, Key=prefix + key)
        except client.exceptions.NoSuchKey:
            continue
        sys.stdout.buffer.write(f"{key}\n".encode() + found["Body"].read())
        return


if __name__ == "__main__":
    main()
