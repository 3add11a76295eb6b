unit digits;

interface

function digit_sum(number: longint): longint;

implementation

function digit_sum(number: longint): longint;
begin
  digit_sum := 0
end;

end.
