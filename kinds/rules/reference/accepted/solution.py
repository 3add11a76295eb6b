def gcd(first, second):
    return gcd(second, first % second) if second else first


print(gcd(*map(int, input().split())))
