name: dynamic
description: A comment line or another checkout path changes this serialized provider
runtime: python
