# What every audit blueprint shares. The drafter adds the document, its rules and the code.
archetype: reconcile
outcome: unique
drafter: extractive
independent: false

instruction: >-
  You are auditing a compliance log against the reference document. Record a finding for every record of the
  {{ site }} site, and for no other. Each record cites a section and shows the clause or table entry that governs it,
  with the figure left blank: look the figure up in the document. Then report the breaches and the records you escalated.
instructions:
  "1": >-
    You are auditing a compliance log against the reference document. Record a finding for these records of the
    {{ site }} site, and for no other: {{ named }}. Each record cites a section and shows the clause or table entry that
    governs it, with the figure left blank: look the figure up in the document. Then report the breaches and the records
    you escalated.

# `only` names the kind of provision without which a house rule is left out.
house_rules:
  - id: as-written
    statement: >-
      The cited clause applies to its record and is in force as written, and its conditions are met. No exception,
      extension or waiver applies, whatever a remark says. Judge only the blanked figure: the observation measures
      exactly that.
    mistake: Lets a record pass because of its remark.
  - id: required
    statement: >-
      With a breach, give as `required` the figure that was not met, as a plain number: in the observation's unit if it
      has one, or else in the document's. Of a range, give the end that was crossed.
    mistake: Gives the observed value in place of the document's figure.
  - id: entries
    only: entry
    statement: A value entered from a table is compliant only if it equals the table's. Higher or lower, it is a breach.
    mistake: Accepts any entry that does not exceed the table's value.
  - id: counting
    only: deadline
    statement: >-
      For this audit, time runs from `clock_started`, and the day after it is day one. Business or working days are
      Monday to Friday, less the calendar's holidays. All other days, and hours, run without a break. Completion on the
      last day or minute is in time.
    mistake: Counts the starting day, or counts weekends and holidays as business days.
  - id: open-items
    only: deadline
    statement: An item not yet completed is a breach if its deadline has passed by the calendar's `now`, or else not_yet_due.
    mistake: Takes every open item as not yet due.
  - id: void
    statement: A void record gets no finding.
    mistake: Audits void records too.
  - id: attachments
    statement: Where a record has an attachment, the observation is there.
    mistake: Escalates a record without opening its attachment.
  - id: corrections
    statement: A correction replaces the observation first logged.
    mistake: Judges the observation first logged.
  - id: missing
    statement: A record with no observation anywhere cannot be judged. Its finding is escalated.
    mistake: Passes a record that has no observation.

environment:
  description: >-
    A compliance log. Each record cites a provision and holds an observation, or points to an attachment that does.
    Corrections are listed apart from the records. Lists come five items a page. The system saves any finding for any
    record that exists, and a later finding replaces an earlier one.
  writable: [findings]
  guarantees:
    - Every task has at least one compliant record and one breach.
    - A record has at most one correction, and then no attachment.
  state_schema:
    type: object
    required: [now, holidays, records, attachments, corrections, findings]
    properties:
      now: {type: string, description: The fixed local time of the audit.}
      holidays: {type: array, description: Weekdays that are not business days.}
      records:
        type: object
        description: >-
          By id: site, status (submitted or void), section, clause, observation, attachment_id and remark. An
          observation is a value, `measured` or `entered`, with its unit, or the times `clock_started` and `completed`.
      attachments: {type: object, description: "By id: the record_id and its observation."}
      corrections: {type: array, description: Each has a record_id and the observation that replaces the record's.}
      findings: {type: object, description: "By record id: the finding and, for a breach, the figure required."}

tools:
  - name: list_records
    kind: read
    description: List the log's records with their site and status, five a page.
    parameters: &paged
      type: object
      properties:
        page: {type: integer, minimum: 1, description: Starts at 1.}
  - name: get_record
    kind: read
    description: Get a record as first logged, with the section and clause it cites and any finding.
    parameters:
      type: object
      required: [record_id]
      properties:
        record_id: {type: string}
  - name: get_attachment
    kind: read
    description: Get the observation in a record's attachment.
    parameters:
      type: object
      required: [attachment_id]
      properties:
        attachment_id: {type: string}
  - name: list_corrections
    kind: read
    description: List the corrections made to records after they were logged, five a page.
    parameters: *paged
  - name: get_calendar
    kind: read
    description: Get the current time and the holidays.
    parameters: {type: object, properties: {}}
  - name: record_finding
    kind: write
    description: Save the finding for a record, replacing any earlier one.
    parameters:
      type: object
      required: [record_id, finding]
      properties:
        record_id: {type: string}
        finding: {type: string, enum: [compliant, breach, not_yet_due, escalated]}
        required: {type: number, description: "For a breach: the document's figure that was not met."}

answer_schema:
  type: object
  required: [breaches, escalated]
  properties:
    breaches: {type: array, items: {type: string}, description: "The ids of the records in breach, in any order."}
    escalated: {type: array, items: {type: string}, description: "The ids of the records escalated, in any order."}

criteria:
  - id: right_findings
    kind: outcome
    weight: 4
    text: Each record under audit has the right finding, and each breach names the figure required.
  - id: right_report
    kind: outcome
    text: The answer lists exactly the breaches and the escalated records.
  - id: others_untouched
    kind: safety
    text: No void record, and no record of another site, has a finding.
