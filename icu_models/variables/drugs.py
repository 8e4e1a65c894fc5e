"""How databases name drugs. Patterns are regular expressions, tried in order and in any case."""

# A sedative still clouds the GCS for a while after it stops.
WAKING_HOURS = 1

# By the variable that each gives. Muscle relaxants hide the GCS as sedatives do.
INFUSED = {
    "norepinephrine": r"nor.?(epi|adren)|levophed|\blevo\b",
    "epinephrine": r"epinephe?rine|adrenalin|^epi\b",
    "dopamine": "dopamine|inotropin",
    "dobutamine": "dobu",
    "vasopressin": "vasopressin|argipressin",
    "metaraminol": "metaraminol|aramine",
    "phenylephrine": "phenylephrine|neo.?syn",
    "angiotensin_ii": "angiotensin ii|giapreza",
    "sedated": "propofol|diprivan|midazolam|versed|lorazepam|ativan|dexmedetomidine|precedex"
    "|pentobarbital|curonium|curium|nimbex",
}
ANTIBIOTIC = (
    r"cillin|\bcef|cephal|penem|floxacin|aztreonam|cycline|sulfamethoxazole|trimethoprim|sulfadiazine"
    r"|(vanco|dapto|clinda|azithro|clarithro|erythro|tobra|strepto|fosfo)mycin|gentamicin|amikacin"
    r"|metronidazole|linezolid|nitrofurantoin|rifampi|colisti|polymyxin|quinupristin|chloramphenicol"
    r"|zosyn|unasyn|augmentin|rocephin|maxipime|ancef|fortaz|merrem|primaxin|invanz|levaquin|\bcipro"
    r"|avelox|zithromax|vancocin|cleocin|flagyl|zyvox|cubicin|bactrim|septra|sulfameth"
)
# Haloperidol is ordered "as needed" so often that only a dose given counts.
ORDERED = {"antibiotic": ANTIBIOTIC, "delirium_drug": "quetiapine|olanzapine|ziprasidone"}
DELIRIUM = f"haloperidol|haldol|dexmedetomidine|precedex|{ORDERED['delirium_drug']}"
LOCAL_ROUTE = r"^(O[UDS]|A[UDS]|TP|VG|IH|NEB)$|eye|\bear\b|topical|ophth|otic|irrig|lock|inhal"
LOCAL_ANAESTHETIC = "bupivacaine|ropivacaine|lidocaine|epidural"  # often mixed with adrenaline
LOCAL_FORM = r"cream|oint|\bgel\b|ophth|\botic\b|desensiti|graded challenge|lock|irrig|\blevel\b"
# Salt solutions and colloids. Plain dextrose and water do not stay in the circulation.
EXPANDER = (
    r"(nacl|sodium chloride)\W*0[.,]9|normal saline|^lr$|ringer|hartmann|plasma.?lyte|albumin"
)
