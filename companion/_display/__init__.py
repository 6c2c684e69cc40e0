"""How results are worded and shown. Nothing here computes one."""
