import pulumi_cloudflare as cloudflare

cloudflare.WorkerScript(
    "edge",
    account_id="a" * 32,
    name="edge",
    content="",
    r2_bucket_bindings=[
        cloudflare.WorkerScriptR2BucketBindingArgs(name="FILES", bucket_name="files")
    ],
)
