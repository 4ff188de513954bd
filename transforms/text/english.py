"""The little English that prosum knows. Other languages get the steps that hold anywhere."""

FILLERS = frozenset("um umm uh uhh uhm er erm eh ah hmm hm mm mmm mhm huh".split())

STOP_WORDS = FILLERS | frozenset(
    """
    a about above actually after again against ago all almost along already alright also although
    always am an and another any anybody anyone anything anyway are aren't around as at away back
    basically be because been before being below between bit both but by came can can't cannot
    cause certainly come comes coming could couldn't course cuz definitely did didn't do does
    doesn't doing don't done down during each either else enough even ever every everybody everyone
    everything exactly few fine for from further get gets getting give go goes going gonna good got
    gotta great guess had hadn't has hasn't have haven't having he he'd he'll he's hello her here
    here's hers herself hey hi him himself his how i i'd i'll i'm i've if in instead into is isn't
    it it'd it'll it's its itself just kay kind kinda know least less let let's like little look lot
    lots made make makes making many may maybe me mean means might more most much must my myself
    need needs never next no nor not nothing now obviously of off oh ok okay on once one ones only
    or other others our ours ourselves out over own perhaps please pretty probably put quite rather
    really right s said same say saying says see seem seems shall she she'd she'll she's should
    shouldn't since so some somebody someone something sometimes somewhere sorry sort still stuff
    such suppose sure t take tell than thank thanks that that'd that'll that's the their theirs them
    themselves then there there's these they they'd they'll they're they've thing things think
    thinking this those though thought through to too try trying two under until up us use used
    using very wanna want wanted wants was wasn't way we we'd we'll we're we've well went were
    weren't what what's whatever when where whether which while who who's whom whose why will with
    within without won't would wouldn't yeah yep yes yet you you'd you'll you're you've your yours
    yourself
    """.split()
)

NEGATIONS = frozenset("not never don't won't can't cannot shouldn't isn't aren't doesn't".split())
NUMBERS = frozenset(
    """zero two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred thousand million billion half third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth thirtieth""".split()
)
TIMES = frozenset(
    """today tomorrow tonight yesterday morning afternoon evening noon week month year monday
    tuesday wednesday thursday friday saturday sunday january february march april june july august
    september october november december""".split()
)
