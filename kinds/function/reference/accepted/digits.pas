unit digits;

interface

function digit_sum(number: longint): longint;

implementation

function digit_sum(number: longint): longint;
begin
  if number = 0 then digit_sum := 0
  else digit_sum := number mod 10 + digit_sum(number div 10)
end;

end.
