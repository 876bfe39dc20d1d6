"""Moves a sandbox to an S3 backend on moto."""

import uuid

import boto3

KEYS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_REGION": "us-east-1"}


def use_s3(sandbox, moto_url):
    """Call it before the first stack is created. Returns a client and the bucket's name."""
    client = boto3.client(
        "s3",
        "us-east-1",
        endpoint_url=moto_url,
        aws_access_key_id="test",
        aws_secret_access_key="test",
    )
    bucket = f"state-{uuid.uuid4().hex}"
    client.create_bucket(Bucket=bucket)
    sandbox.env |= {
        **KEYS,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CA_BUNDLE": "",
        "PULUMI_BACKEND_URL": f"s3://{bucket}?endpoint={moto_url}&s3ForcePathStyle=true",
    }
    return client, bucket
