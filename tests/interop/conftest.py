import importlib.util
import os

# Both are read when their package is imported.
os.environ["TRITON_INTERPRET"] = os.environ["NUMBA_ENABLE_CUDASIM"] = "1"

# Triton has no build for macOS.
collect_ignore = [] if importlib.util.find_spec("triton") else ["test_triton.py", "test_plugin.py"]
