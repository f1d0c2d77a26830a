from functools import partial

from relevo.attachments.service import expire_attachments
from relevo.attachments.tables import FILES, Attachment
from relevo.attachments.tools import ATTACHMENT, READ_PDF, readable_pages
from relevo.documents.originals import expire_unowned
from relevo.feature import Feature

ATTACHMENTS = Feature(
    tools=(READ_PDF,),
    source_checks={ATTACHMENT: readable_pages},
    expiries={"attachments": expire_attachments, "stray attachments": partial(expire_unowned, FILES, Attachment.id)},
)
