import sys

from benchmarks.validation import main

sys.exit(main())
