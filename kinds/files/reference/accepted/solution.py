with open("words.txt") as given:
    words = given.read().split()

with open("sorted.txt", "w") as answer:
    for word in sorted(words):
        print(word, file=answer)
