CFLAGS = -Wall -O2

sum: main.o add.o
	$(CC) -o $@ $^

main.o add.o: add.h
