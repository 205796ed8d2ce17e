from builder import build

build(b"...", globals())
