from django.utils.translation import gettext_lazy as _

from apps.jobs.kinds import job_kind
from apps.study.cards import importing, receivers, suggest  # noqa: F401 (receivers connect)
from apps.study.guide import write
from apps.study.questions import bank, placement, practice
from apps.study.reviews import new_problems

job_kind(suggest.JOB, _("Making cards"))(suggest.make_cards)
job_kind(suggest.PART, _("Making cards"))(suggest.read_part)
job_kind(importing.JOB, _("Importing cards"), retries_parts=False)(importing.import_upload)
job_kind(importing.PREVIEW_JOB, _("Importing cards"))(importing.preview_upload)
job_kind(bank.JOB, _("Writing study questions"))(bank.write_questions)
job_kind(practice.JOB, _("Grading a practice test"))(practice.grade_test)
job_kind(placement.JOB, _("Writing a placement check"))(placement.write_questions)
job_kind(new_problems.JOB, _("Writing new problems for your mistakes"))(new_problems.write_problems)
job_kind(write.JOB, _("Writing the study guide"))(write.write_guide)
