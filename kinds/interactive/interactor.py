"""Called as `interactor.py INPUT ANSWER feedback/`. It reads what the program prints, and the program what it prints."""

import sys

ACCEPT, REJECT = 42, 43


def reject(reason):
    """Students see the reason for secret tests too, so it must not give the test away."""
    with open(sys.argv[3] + "teammessage.txt", "w") as file:
        file.write(reason)
    sys.exit(REJECT)


with open(sys.argv[1]) as file:
    limit, questions, secret = map(int, file.read().split())
print(limit, questions)
for _ in range(questions):
    try:
        guess = int(input())
    except EOFError:
        reject("The program ended before it had found the number.")
    except ValueError:
        reject("A guess must be one whole number on a line of its own.")
    print("higher" if secret > guess else "lower" if secret < guess else "correct")
    if guess == secret:
        sys.exit(ACCEPT)
reject("The program has used up its guesses.")
