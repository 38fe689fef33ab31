<%-- Words, with names and SQL between backquotes. --%>
@param String text
!{String[] pieces = text.split("`", -1);}
@for(int i = 0; i < pieces.length; i++)@if(i % 2 == 1)<code>${pieces[i]}</code>@else${pieces[i]}@endif@endfor
