"""Call one function in a fresh interpreter and print its result: worker.py MODULE FUNCTION JSON"""

import json
import sys
from importlib import import_module

if __name__ == "__main__":
    module, function, arguments = sys.argv[1:]
    print(json.dumps(getattr(import_module(module), function)(**json.loads(arguments))))
