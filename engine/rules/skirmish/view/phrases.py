"""The newspaper's stock of words. Each list has ways to say one thing, with gaps for names."""

LEADS = {
    "war": (
        ("War!", "Frontier aflame", "The talking is over", "Armour rolls at dawn"),
        (
            "The last envoys went home overnight, and {first} and {second} are at war. Some {units} armoured vehicles "
            "stand ready on either side of the demilitarised zone.",
            "After a year of notes and counter-notes, {first} has broken with {second}. Frontier villages heard "
            "engines all night, and observers have counted {units} vehicles on the roads.",
            "Nobody can now say who closed the frontier first. {first} and {second} each blame the other, and each "
            "has sworn to dictate peace from the other's headquarters.",
        ),
    ),
    "victory": (
        ("Victory for {winner}", "It is over", "{loser} sues for peace", "The guns fall silent"),
        (
            "The war ended on its {nth} day with the complete defeat of {loser}. Bells are ringing throughout the "
            "lands of {winner}, and the crews have been promised a bath.",
            "Envoys of {loser} crossed the lines at dusk under a white flag. {winner} will name its terms in the "
            "morning. The war lasted {days}.",
        ),
    ),
    "armistice": (
        ("Armistice", "Peace without victory", "Both sides lay down their arms"),
        (
            "After {days} of war, {first} and {second} have agreed to stop where they stand. Each has proclaimed a "
            "holiday, and neither has said what for.",
            "The fighting ended on its {nth} day with nothing settled. The frontier will be left to the diplomats "
            "who failed to settle it before.",
        ),
    ),
    "capture": (
        ("{victim} loses its headquarters", "{captor} storms the citadel", "Flag of {victim} hauled down"),
        (
            "Armour of {captor} broke into the headquarters of {victim} {place}. The depots are in ruins, and the "
            "staff are said to have left by the kitchen.",
            "The high command of {victim} has ceased to answer the telephone. Crews from {captor} reached it {place} "
            "and burned the workshops behind them.",
        ),
    ),
    "won": (
        ("{winner} carries the day", "Heavy blow to {loser}", "{loser} reels", "A good day for {winner}",
         "Wrecks line the roads"),
        (
            "{winner} had much the better of the day, knocking out {more} for the loss of {fewer}. The hardest "
            "fighting was {place}.",
            "Smoke still hangs over the ground {place}. The day cost {loser} {more}, by the official count, and "
            "{winner} {fewer}.",
            "A spokesman for {winner} claims {more} put out of action, and admits to losing {fewer}. The staff of "
            "{loser} would not come to the door.",
            "Our correspondent watched the armour meet {place}. He puts the losses of {loser} at {more}, and those "
            "of {winner} at {fewer}.",
        ),
    ),
    "even": (
        ("Blow for blow", "Honours even", "Neither side gives way", "A costly draw"),
        (
            "Each side lost {more} in a day of hard fighting {place}, and neither has anything to show for it.",
            "The armies met {place} and parted at dusk, each the poorer by {more}. Both have claimed the field.",
            "There was nothing to choose between the armies {place}. The count is {more} apiece.",
        ),
    ),
    "bloodless": (
        ("Much noise, little harm", "Gunners find no mark", "Shots exchanged"),
        (
            "Guns were heard {place}, but no loss is admitted by either side. A haystack is reported missing.",
            "There was firing {place} for much of the day. We are assured that nobody was hit.",
        ),
    ),
    "quiet": (
        ("All quiet", "The armies wait", "Columns on the move", "A lull at the front", "Engines in the night"),
        (
            "Not a shot was fired on the {nth} day of the war. Farmers report deep tracks across their fields.",
            "The day passed in manoeuvre. {first} and {second} each say that the other is afraid to fight.",
            "Dust was seen on the frontier roads, but the guns kept silent. Nobody expects it to last.",
            "Neither {first} nor {second} offered battle. The crews greased their tracks and wrote home.",
        ),
    ),
}  # fmt: skip
"""For each occasion, the headlines and the texts of the lead story."""

TOLL = (
    "In the day's fighting {first} lost {first_lost} and {second} {second_lost}.",
    "The day's losses are given as {first_lost} for {first} and {second_lost} for {second}.",
)
"""The day's losses, for a lead story that is about something else."""

HINTS = {
    "low": (
        "Crews of {country} are said to be selling their petrol.",
        "Travellers from {country} speak of long faces in the tank parks.",
        "Letters home from the army of {country} are being held by the censor.",
    ),
    "steady": (
        "The crews of {country} go about their work without fuss.",
        "Visitors to the camps of {country} find the soup hot and the men patient.",
    ),
    "high": (
        "The crews of {country} were heard singing as they refuelled.",
        "Recruiting offices in {country} have run out of forms.",
        "In {country}, the wounded are asking to be sent back.",
    ),
}
"""What ends the lead story, by the morale that the paper gives one country."""

POLITICS = {
    "low": (
        "The cabinet sat until dawn, and two ministers left by the back stairs. Morale is low.",
        "Crowds outside the bakeries are calling for peace. Morale is said to be low.",
        "The opposition demands to know who wanted this war. Morale is low, and falling.",
        "The war loan has found few takers, a sure sign that morale is low.",
    ),
    "steady": (
        "Parliament voted the estimates and went to lunch. Morale is steady.",
        "The prime minister promises neither miracles nor surrender. Morale is said to be steady.",
        "The trams run, the theatres are open, and morale is steady.",
        "Sugar is to be rationed. Morale is thought steady enough to bear it.",
    ),
    "high": (
        "The head of state was cheered from the station to the palace. Morale is high.",
        "The war loan was taken up in an hour. Morale is said to be high.",
        "Every window has its flag, and even the opposition admits that morale is high.",
        "Schoolchildren have collected enough pans for a new tank. Morale is high.",
    ),
}
"""A country's political news, by the morale that the paper gives it."""

FORECASTS = {
    "fine": (
        ("Fine", "Fine and dry", "Fine all day"),
        (
            "Clear skies and hard roads. Columns will make good time.",
            "Sunshine from first light, with a gunner's view for miles.",
            "Early mist will lift at once, and the going will be good.",
        ),
    ),
    "overcast": (
        ("Overcast", "Overcast but dry", "Grey and overcast"),
        (
            "Low cloud and a flat light, which will trouble the gunners a little.",
            "No rain and no sun. The roads will hold.",
            "A dull day, with haze in the valleys.",
        ),
    ),
    "foul": (
        ("Foul", "Foul weather ahead", "Wet and foul"),
        (
            "Driving rain will turn the roads to porridge, and gunners will be firing blind.",
            "Storms from the west. Expect slow marches and wild shooting.",
            "Sleet, then fog, then more sleet. Nobody will get far or hit much.",
        ),
    ),
}
"""For each kind of weather, the headlines and the texts."""

OPENINGS = (
    "{attacker} engaged {defender}.",
    "{attacker} opened fire on {defender}.",
    "{attacker} caught {defender} on the move.",
    "{attacker} fought a duel with {defender}.",
)
"""How the report of a duel begins."""

OUTCOMES = {
    ("unharmed", "unharmed"): ("Neither was hit.", "Both drove away."),
    ("unharmed", "damaged"): ("The defender was damaged.", "The defender was crippled at no cost."),
    ("unharmed", "destroyed"): ("The defender was destroyed.", "The defender was left burning."),
    ("damaged", "unharmed"): ("The attacker was damaged for its pains.", "The attacker limped away."),
    ("destroyed", "unharmed"): ("The attacker was destroyed by the reply.", "The attacker did not come back."),
    ("damaged", "damaged"): ("Both were damaged.", "Each damaged the other."),
    ("damaged", "destroyed"): ("The attacker was damaged, and the defender destroyed.",),
    ("destroyed", "damaged"): ("The defender was damaged, and the attacker destroyed.",),
    ("destroyed", "destroyed"): ("Both were destroyed.", "Each destroyed the other."),
}
"""How it ends, by what became of the attacker and of the defender."""
