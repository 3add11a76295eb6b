{ Loaded before any other unit of a checked program.

  It replaces the heap. A block ends where its pages do, and a freed block's pages stay unreadable, so that an overrun
  or a use after Dispose stops the program at its line. When the program ends, it lists the blocks that were not freed. }
unit labjudge_checks;
{$mode objfpc}{$R-}{$Q-}{$I-}{$stackframes on}

interface

{ Stands around an index: subscript `number` of its line is reported if it is outside its array. }
function labjudge_index(index, first, last: Int64; number: Integer): Int64;
function labjudge_index(index, first, last: Char; number: Integer): Char;

implementation

uses BaseUnix, Syscall;

const
  { Each costs a page and two mappings, of which a process has 65,530. Later blocks are only listed. }
  MaxGuarded = 25000;
  MaxCallers = 8;
  MaxSites = 64;
  Live = $4C495645;
  Freed = $44454144;
  { Strings have odd sizes, and only x86 counts their references at any address. }
  Alignment = {$ifdef cpux86_64}1{$else}16{$endif};
  Page = {$ifdef cpux86_64}4096{$else}65536{$endif};

type
  TCallers = array[1..MaxCallers] of CodePointer;
  PHeader = ^THeader;
  THeader = record
    Previous, Next: PHeader;
    Size, Mapped: PtrUInt;
    Callers: TCallers;
    State: QWord;
  end;

var
  Plain, Checked: TMemoryManager;
  Newest: PHeader;
  Guarded, ManagedCount: Integer;
  Managed: array[1..8] of TCallers;
  CodeStart: Byte; external name '__executable_start';
  CodeEnd: Byte; external name 'etext';

procedure Report(const Line: ShortString);
var Whole: ShortString;
begin
  Whole := #10'labjudge: ' + Line + #10;
  FpWrite(2, @Whole[1], Length(Whole));
end;

function Decimal(Number: Int64): ShortString;
begin
  Str(Number, Result);
end;

function labjudge_index(index, first, last: Int64; number: Integer): Int64;
begin
  if (index < first) or (index > last) then begin
    Report('index ' + Decimal(number) + ' ' + Decimal(index) + ' ' + Decimal(first) + ' ' + Decimal(last));
    FpExit(201);
  end;
  Result := index;
end;

function labjudge_index(index, first, last: Char; number: Integer): Char;
begin
  if (index < first) or (index > last) then begin
    Report('index ' + Decimal(number));
    FpExit(201);
  end;
  Result := index;
end;

{ The library keeps no frame pointers, so return addresses are picked from the stack. Some may be stale. }
procedure FindCallers(Frame: PPointer; out Callers: TCallers);
var Found, At: Integer;
begin
  FillChar(Callers, SizeOf(Callers), 0);
  Found := 0;
  for At := 1 to 64 do
    if (Found < MaxCallers) and (Frame[At] >= @CodeStart) and (Frame[At] < @CodeEnd) then begin
      Inc(Found);
      Callers[Found] := Frame[At];
    end;
end;

function Allocate(Size: PtrUInt; Frame: Pointer): Pointer;
var Header: PHeader; Needed, Mapped: PtrUInt; Pages: Pointer;
begin
  Needed := SizeOf(THeader) + Align(Size, Alignment);
  Mapped := Align(Needed, Page);
  Pages := MAP_FAILED;
  if Guarded < MaxGuarded then Pages := FpMmap(nil, Mapped + Page, PROT_NONE, MAP_PRIVATE or MAP_ANONYMOUS, -1, 0);
  if (Pages <> MAP_FAILED) and (Do_SysCall(syscall_nr_mprotect, TSysParam(Pages), Mapped, PROT_READ or PROT_WRITE) = 0) then begin
    Inc(Guarded);
    Header := Pages + Mapped - Needed;
  end else begin
    Mapped := 0;
    Header := Plain.AllocMem(Align(Needed, 16));
    if Header = nil then Exit(nil);
  end;
  Header^.Size := Size;
  Header^.Mapped := Mapped;
  Header^.State := Live;
  FindCallers(Frame, Header^.Callers);
  Header^.Next := nil;
  Header^.Previous := Newest;
  if Newest <> nil then Newest^.Next := Header;
  Newest := Header;
  Result := Header + 1;
end;

function CheckedGetMem(Size: PtrUInt): Pointer;
begin
  Result := Allocate(Size, get_frame);
end;

function CheckedMemSize(Block: Pointer): PtrUInt;
begin
  Result := (PHeader(Block) - 1)^.Size;
end;

function CheckedFreeMem(Block: Pointer): PtrUInt;
var Header: PHeader;
begin
  if Block = nil then Exit(0);
  Header := PHeader(Block) - 1;
  if Header^.State <> Live then RunError(204);
  Result := Header^.Size;
  Header^.State := Freed;
  if Header^.Previous <> nil then Header^.Previous^.Next := Header^.Next;
  if Header^.Next <> nil then Header^.Next^.Previous := Header^.Previous else Newest := Header^.Previous;
  if Header^.Mapped = 0 then Plain.FreeMem(Header)
  else FpMmap(Pointer(PtrUInt(Header) and not (Page - 1)), Header^.Mapped, PROT_NONE, MAP_PRIVATE or MAP_ANONYMOUS or MAP_FIXED, -1, 0);
end;

function CheckedFreeMemSize(Block: Pointer; Size: PtrUInt): PtrUInt;
begin
  Result := CheckedFreeMem(Block);
end;

function CheckedReAllocMem(var Block: Pointer; Size: PtrUInt): Pointer;
begin
  Result := nil;
  if Size > 0 then Result := Allocate(Size, get_frame);
  if (Result <> nil) and (Block <> nil) then
    if CheckedMemSize(Block) < Size then Move(Block^, Result^, CheckedMemSize(Block)) else Move(Block^, Result^, Size);
  CheckedFreeMem(Block);
  Block := Result;
end;

{ Halt leaves a procedure's strings and dynamic arrays unfreed, which is not the program's fault. }
function IsTheLibrarys(const Callers: TCallers): Boolean;
var At: Integer;
begin
  Result := False;
  for At := 1 to ManagedCount do Result := Result or ((Managed[At][1] = Callers[1]) and (Managed[At][2] = Callers[2]));
end;

{ Has the library allocate for each kind of value that it manages, to learn from where it does so. }
procedure LearnManaged;
var Narrow: AnsiString; Wide: UnicodeString; Elements, Shared: array of Int64;
  procedure Note;
  begin
    Inc(ManagedCount);
    Managed[ManagedCount] := Newest^.Callers;
  end;
begin
  SetLength(Narrow, 1); Note;
  SetLength(Narrow, 100); Note;
  SetLength(Wide, 1); Note;
  SetLength(Wide, 100); Note;
  SetLength(Elements, 1); Note;
  SetLength(Elements, 100); Note;
  Shared := Elements;
  SetLength(Shared, 200); Note;
  Shared := Copy(Elements); Note;
end;

procedure ReportUnfreed;
var
  Sites: array[1..MaxSites] of record Callers: TCallers; Blocks: Int64; end;
  Count, At, Caller: Integer;
  Header: PHeader;
begin
  Count := 0;
  FillChar(Pointer(@Sites)^, SizeOf(Sites), 0);
  Header := Newest;
  while Header <> nil do begin
    At := 1;
    while (At <= Count) and (CompareByte(Sites[At].Callers, Header^.Callers, SizeOf(TCallers)) <> 0) do Inc(At);
    if (At > Count) and (Count < MaxSites) and not IsTheLibrarys(Header^.Callers) then begin
      Count := At;
      Sites[At].Callers := Header^.Callers;
      Sites[At].Blocks := 0;
    end;
    if At <= Count then Inc(Sites[At].Blocks);
    Header := Header^.Previous;
  end;
  for At := 1 to Count do begin
    Report('unfreed ' + Decimal(Sites[At].Blocks));
    for Caller := 1 to MaxCallers do
      if Sites[At].Callers[Caller] <> nil then Report('by' + BackTraceStrFunc(Sites[At].Callers[Caller] - 1));
  end;
end;

initialization
  GetMemoryManager(Plain);
  Checked := Plain;
  Checked.GetMem := @CheckedGetMem;
  Checked.AllocMem := @CheckedGetMem;
  Checked.FreeMem := @CheckedFreeMem;
  Checked.FreeMemSize := @CheckedFreeMemSize;
  Checked.ReAllocMem := @CheckedReAllocMem;
  Checked.MemSize := @CheckedMemSize;
  SetMemoryManager(Checked);
  LearnManaged;
finalization
  if ExitCode = 0 then ReportUnfreed;
end.
