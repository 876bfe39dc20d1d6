"""What is true of one provider alone, as YAML files by provider, and the code that loads them."""
