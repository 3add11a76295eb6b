import re
import sys

text = sys.stdin.read()
if not re.fullmatch(r"\d+\n-?\d+( -?\d+)*\n", text):
    sys.exit(43)
count, *temperatures = map(int, text.split())
sys.exit(42 if count == len(temperatures) <= 100 and all(-50 <= degrees <= 50 for degrees in temperatures) else 43)
