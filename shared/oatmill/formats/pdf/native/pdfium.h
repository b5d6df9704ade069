/* The PDFium calls that the reader makes. Python hands over their addresses in pypdfium2's own library,
   so the reader is linked against neither PDFium nor Python, and needs the headers of neither. */
#pragma once

#include <stddef.h>

typedef void *Handle;
typedef struct { float left, top, right, bottom; } FS_RECTF;
typedef struct { float x, y; } FS_POINTF;
typedef struct { float a, b, c, d, e, f; } FS_MATRIX;

enum { PAGEOBJ_TEXT = 1, PAGEOBJ_PATH, PAGEOBJ_IMAGE, PAGEOBJ_SHADING, PAGEOBJ_FORM };
enum { SEGMENT_LINETO, SEGMENT_BEZIERTO, SEGMENT_MOVETO };

#define PDFIUM_CALLS(X) \
    X(int, FPDFAnnot_GetFlags, Handle) \
    X(unsigned long, FPDFAnnot_GetInkListCount, Handle) \
    X(unsigned long, FPDFAnnot_GetInkListPath, Handle, unsigned long, FS_POINTF *, unsigned long) \
    X(int, FPDFAnnot_GetLine, Handle, FS_POINTF *, FS_POINTF *) \
    X(int, FPDFAnnot_GetRect, Handle, FS_RECTF *) \
    X(int, FPDFAnnot_GetSubtype, Handle) \
    X(unsigned long, FPDFAnnot_GetVertices, Handle, FS_POINTF *, unsigned long) \
    X(int, FPDFAnnot_SetStringValue, Handle, const char *, const unsigned short *) \
    X(Handle, FPDFBitmap_CreateEx, int, int, int, void *, int) \
    X(void, FPDFBitmap_Destroy, Handle) \
    X(int, FPDFClipPath_CountPathSegments, Handle, int) \
    X(int, FPDFClipPath_CountPaths, Handle) \
    X(Handle, FPDFClipPath_GetPathSegment, Handle, int, int) \
    X(size_t, FPDFFont_GetBaseFontName, Handle, char *, size_t) \
    X(int, FPDFFont_GetFlags, Handle) \
    X(int, FPDFFont_GetFontData, Handle, void *, size_t, size_t *) \
    X(int, FPDFFont_GetWeight, Handle) \
    X(int, FPDFFormObj_CountObjects, Handle) \
    X(Handle, FPDFFormObj_GetObject, Handle, unsigned long) \
    X(int, FPDFImageObj_GetImagePixelSize, Handle, unsigned *, unsigned *) \
    X(int, FPDFLink_Enumerate, Handle, int *, Handle *) \
    X(Handle, FPDFLink_GetAction, Handle) \
    X(unsigned long, FPDFAction_GetType, Handle) \
    X(int, FPDFPageObjMark_GetName, Handle, unsigned short *, unsigned long, unsigned long *) \
    X(int, FPDFPageObjMark_GetParamValueType, Handle, const char *) \
    X(int, FPDFPageObj_CountMarks, Handle) \
    X(int, FPDFPageObj_GetBounds, Handle, float *, float *, float *, float *) \
    X(Handle, FPDFPageObj_GetClipPath, Handle) \
    X(int, FPDFPageObj_GetFillColor, Handle, unsigned *, unsigned *, unsigned *, unsigned *) \
    X(Handle, FPDFPageObj_GetMark, Handle, unsigned long) \
    X(int, FPDFPageObj_GetMatrix, Handle, FS_MATRIX *) \
    X(int, FPDFPageObj_GetStrokeColor, Handle, unsigned *, unsigned *, unsigned *, unsigned *) \
    X(int, FPDFPageObj_GetStrokeWidth, Handle, float *) \
    X(int, FPDFPageObj_GetType, Handle) \
    X(int, FPDFPageObj_HasTransparency, Handle) \
    X(int, FPDFPageObj_SetIsActive, Handle, int) \
    X(void, FPDFPage_CloseAnnot, Handle) \
    X(int, FPDFPage_CountObjects, Handle) \
    X(Handle, FPDFPage_GetAnnot, Handle, int) \
    X(int, FPDFPage_GetAnnotCount, Handle) \
    X(Handle, FPDFPage_GetObject, Handle, int) \
    X(int, FPDFPathSegment_GetPoint, Handle, float *, float *) \
    X(int, FPDFPathSegment_GetType, Handle) \
    X(int, FPDFPath_CountSegments, Handle) \
    X(int, FPDFPath_GetDrawMode, Handle, int *, int *) \
    X(Handle, FPDFPath_GetPathSegment, Handle, int) \
    X(Handle, FPDFTextObj_GetFont, Handle) \
    X(int, FPDFTextObj_GetFontSize, Handle, float *) \
    X(int, FPDFTextObj_GetTextRenderMode, Handle) \
    X(int, FPDFText_CountChars, Handle) \
    X(int, FPDFText_CountRects, Handle, int, int) \
    X(int, FPDFText_GetCharBox, Handle, int, double *, double *, double *, double *) \
    X(int, FPDFText_GetCharOrigin, Handle, int, double *, double *) \
    X(double, FPDFText_GetFontSize, Handle, int) \
    X(int, FPDFText_GetLooseCharBox, Handle, int, FS_RECTF *) \
    X(int, FPDFText_GetMatrix, Handle, int, FS_MATRIX *) \
    X(int, FPDFText_GetRect, Handle, int, double *, double *, double *, double *) \
    X(int, FPDFText_GetText, Handle, int, int, unsigned short *) \
    X(Handle, FPDFText_GetTextObject, Handle, int) \
    X(unsigned, FPDFText_GetUnicode, Handle, int) \
    X(int, FPDFText_HasUnicodeMapError, Handle, int) \
    X(void, FPDF_RenderPageBitmapWithMatrix, Handle, Handle, const FS_MATRIX *, const FS_RECTF *, int) \
    X(int, FPDFPageObj_GetMarkedContentID, Handle) \
    X(int, FPDF_StructElement_Attr_GetNumberValue, Handle, float *) \
    X(Handle, FPDF_StructElement_Attr_GetValue, Handle, const char *) \
    X(int, FPDF_StructElement_CountChildren, Handle) \
    X(Handle, FPDF_StructElement_GetAttributeAtIndex, Handle, int) \
    X(int, FPDF_StructElement_GetAttributeCount, Handle) \
    X(Handle, FPDF_StructElement_GetChildAtIndex, Handle, int) \
    X(int, FPDF_StructElement_GetChildMarkedContentID, Handle, int) \
    X(unsigned long, FPDF_StructElement_GetType, Handle, void *, unsigned long) \
    X(void, FPDF_StructTree_Close, Handle) \
    X(int, FPDF_StructTree_CountChildren, Handle) \
    X(Handle, FPDF_StructTree_GetChildAtIndex, Handle, int) \
    X(Handle, FPDF_StructTree_GetForPage, Handle) \
    X(int, FPDFText_IsGenerated, Handle, int) \
    X(int, FPDFText_IsHyphen, Handle, int)

#define DECLARE(result, name, ...) extern result (*name)(__VA_ARGS__);
PDFIUM_CALLS(DECLARE)
#undef DECLARE
