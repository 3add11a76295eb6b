{ Chooses among a program's edits at run time: see Editor in editing/sites.py. It needs no unit. }
{$warnings off}
var
  labjudge_site, labjudge_variant, labjudge_limit, labjudge_steps: longint;
  labjudge_met: array[0..4095] of boolean;

function labjudge_setting(wanted: shortstring): longint;
var at, found: longint; entry: shortstring; trouble: word;
begin
  at := 0;
  found := 0;
  while envp[at] <> nil do begin
    entry := strpas(envp[at]);
    if pos(wanted, entry) = 1 then val(copy(entry, length(wanted) + 1, 20), found, trouble);
    inc(at)
  end;
  labjudge_setting := found
end;

function labjudge_step(here: longint): longint;
begin
  if labjudge_steps = 0 then begin
    labjudge_site := labjudge_setting('LABJUDGE_SITE=');
    labjudge_variant := labjudge_setting('LABJUDGE_VARIANT=');
    labjudge_limit := labjudge_setting('LABJUDGE_STEPS=')
  end;
  inc(labjudge_steps);
  if labjudge_site = 0 then begin
    if not labjudge_met[here] then writeln(stderr, '@site ', here);
    if labjudge_steps and (labjudge_steps - 1) = 0 then writeln(stderr, '@steps ', labjudge_steps);
    flush(stderr);
    labjudge_met[here] := true
  end;
  if labjudge_steps > labjudge_limit then halt(99);
  if here = labjudge_site then labjudge_step := labjudge_variant else labjudge_step := 0
end;
