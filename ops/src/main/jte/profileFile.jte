@import io.starwright.warehouse.profile.Profile
@param Profile profile
@param String styles
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
  <title>Profile of ${profile.subject()}</title>
  $unsafe{styles}
</head>
<body>
<main>
  <div class="title"><h1>Profile of ${profile.subject()}</h1><p>Taken by Starwright at ${profile.takenAt().toString().replace('T', ' ').replace("Z", " UTC")}.</p></div>
  @template.profiles.tables(profile, index -> "#table-" + index)
  @for(int i = 0; i < profile.tables().size(); i++)
    @template.profiles.table(profile, profile.tables().get(i), "table-" + i)
  @endfor
</main>
</body>
</html>
