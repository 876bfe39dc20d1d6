name: access-list
description: An empty `timeouts` forces a replacement. It runs on a test provider, not on Atlas
runtime: python
