uses digits;

var number: longint;

begin
  readln(number);
  writeln(digit_sum(number))
end.
